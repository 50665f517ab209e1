import { expect } from "bun:test";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { BINARY, isolatedEnv, mustRun, scratchFolder } from "../../scripts/scratch";
import { connect } from "../../src/client/connect";
import { loadSettings } from "../../src/config/settings";

/** `PIGEON_UNDER_TEST` points the suite at another build, such as the package on an older Bun. */
export const PIGEON = process.env.PIGEON_UNDER_TEST?.split(" ") ?? [BINARY];

export const TIMEOUT_MS = 120_000;

const cleanups = [];

export function afterTest(cleanup) {
  cleanups.push(cleanup);
}

export async function stopEverything() {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}

/** A scratch folder, by default a Git repository, in which to run the compiled binary. */
export function project({ git = true, env = {} } = {}) {
  const home = scratchFolder();
  const root = join(home, "project");
  mkdirSync(root);
  const here = at(root, { ...isolatedEnv(home), ...env });
  if (git) {
    here.git("init", "--quiet", "--initial-branch=main");
    here.git("commit", "--quiet", "--allow-empty", "-m", "Start");
  }
  return here;
}

function at(cwd, env) {
  const options = { cwd, env };
  const run = (...args) => outcome(Bun.spawnSync([...PIGEON, ...args], options));
  const ok = (...args) => {
    const result = run(...args);
    if (result.code !== 0) throw new Error(`pigeon ${args.join(" ")}: ${result.err}${result.out}`);
    return result.out;
  };
  const start = (...args) => watchProcess(Bun.spawn([...PIGEON, ...args], { ...options, stderr: "pipe" }));
  return {
    cwd,
    env,
    home: env.HOME,
    db: join(cwd, ".pigeon", "pigeon.db"),
    run,
    ok,
    start,
    json: (...args) => JSON.parse(ok(...args, "--json")),
    /** Expects a failure with this exit code, and returns its error. */
    fails(code, ...args) {
      const result = run("--json", ...args);
      expect({ args, code: result.code }).toEqual({ args, code });
      return JSON.parse(result.out).error;
    },
    in: (folder) => at(resolve(cwd, folder), env),
    with: (more) => at(cwd, { ...env, ...more }),
    sh: (script, stdin = "") =>
      outcome(
        Bun.spawnSync(["bash", "-c", `pigeon() { ${PIGEON.join(" ")} "$@"; }\n${script}`], {
          ...options,
          stdin: Buffer.from(stdin),
        }),
      ),
    git: (...args) =>
      mustRun(
        [
          "git",
          "-c",
          "user.name=Test",
          "-c",
          "user.email=test@example.com",
          "-c",
          "protocol.file.allow=always",
          ...args,
        ],
        options,
      ),
    write(file, content) {
      const path = resolve(cwd, file);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
      return path;
    },
    /** The queue through the same operations, in this process: far quicker for setting up many records. */
    async client() {
      const settings = loadSettings({ db: join(cwd, ".pigeon", "pigeon.db") }, () => {});
      const client = await connect({ settings: { ...settings, localOnly: true } });
      afterTest(() => client.close());
      return client;
    },
  };
}

function outcome({ exitCode, stdout, stderr }) {
  return { code: exitCode, out: stdout.toString(), err: stderr.toString() };
}

function watchProcess(child) {
  const seen = { out: "", err: "" };
  const collect = async (stream, key) => {
    for await (const text of stream.pipeThrough(new TextDecoderStream())) seen[key] += text;
  };
  const ended = Promise.all([child.exited, collect(child.stdout, "out"), collect(child.stderr, "err")]).then(
    ([code]) => ({ code, ...seen }),
  );
  const kill = (signal = "SIGKILL") => {
    child.kill(signal);
    return ended;
  };
  afterTest(kill);
  return { child, seen, ended, kill };
}

/** Polls until `read` gives something truthy or stops throwing. */
export async function eventually(read) {
  const deadline = Date.now() + 20_000;
  for (;;) {
    try {
      const value = await read();
      if (value !== false && value !== null) return value;
      throw new Error(`Never came true: ${read}`);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await Bun.sleep(10);
  }
}

export const range = (count) => Array.from({ length: count }, (_, index) => index + 1);
export const ids = (records) => records.map((record) => record.id);
export const ascending = (numbers) => numbers.toSorted((a, b) => a - b);
export const titles = (p) => p.json("list", "--all").tasks.map(({ title }) => title);

export function projectWith(tasks, options) {
  const p = project(options);
  for (const title of tasks) p.ok("add", title);
  return p;
}
