import { deepStrictEqual, match } from "node:assert";
import { copyFileSync, cpSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { buildBinary, buildPackage } from "./build";
import { bunRelease, OLDEST_BUN } from "./bun-releases";
import { connectMcp } from "./mcp-client";
import { BINARY, type Env, isolatedEnv, mustRun, ROOT, scratchFolder } from "./scratch";
import { startServer, stop } from "./servers";

/** Installs Pigeon by every route, outside this checkout, and does the main job with each. `binary` stops after the first. */

/** Only Git, so that no route can lean on a Bun or Node that happens to be installed. */
const BARE_PATH = scratchFolder();
const GIT = Bun.which("git") ?? "git";
symlinkSync(GIT, join(BARE_PATH, basename(GIT)));

async function proveMainJob(route: string, pigeon: string[], installEnv: Env): Promise<void> {
  const cwd = scratchFolder();
  const project = { cwd, env: { ...installEnv, ...isolatedEnv(cwd), PATH: installEnv.PATH } };
  mustRun([GIT, "init", "--quiet"], project);
  writeFileSync(join(cwd, ".env"), "PIGEON_BY=from-dotenv\n");
  writeFileSync(join(cwd, "bunfig.toml"), 'preload = ["./preload.js"]\n');
  writeFileSync(join(cwd, "preload.js"), "process.exit(99);\n");
  const run = (args: string[], more: Env = {}): Record<string, unknown> =>
    JSON.parse(mustRun([...pigeon, ...args, "--json"], { cwd, env: { ...project.env, ...more } }));

  deepStrictEqual(run(["whoami"]).by, null);
  // The package has a second bundle for some commands, and help loads them all.
  run(["--help"]);
  writeFileSync(join(cwd, "plan.md"), "- [ ] Try Pigeon\n");
  run(["add", "--file", "plan.md"]);
  deepStrictEqual(run(["setup", "codex", "--dry-run"], { HOME: scratchFolder() }).leftAlone, []);
  const server = await startServer([...pigeon, "serve", "--port", "0", "--json"], project);
  run(["claim", "--by", "smoke"], { PIGEON_URL: server.url });
  await stop(server.child);
  const { client } = await connectMcp([...pigeon, "mcp"], { ...project, name: "smoke" });
  await client.callTool({ name: "moveCard", arguments: { cardId: 1, to: "done", intent: "it works" } });
  await client.close();
  const board = await startServer([...pigeon, "board", "--no-open", "--json"], project);
  match(await (await fetch(new URL("/board.js", board.url))).text(), /Add task/);
  await stop(board.child);
  deepStrictEqual(run(["status"]).counts, {
    pending: 0,
    claimed: 0,
    blocked: 0,
    review: 0,
    done: 1,
    cancelled: 0,
  });
  console.log(`ok  ${route}`);
}

/** An environment with one Bun and an empty global folder. Registry settings and the cache are the user's. */
function installer(bun: string): { cwd: string; env: Env; pigeon: string } {
  const cwd = scratchFolder();
  const places = {
    BUN_INSTALL: cwd,
    TMPDIR: cwd,
    BUN_INSTALL_CACHE_DIR: join(homedir(), ".bun", "install", "cache"),
  };
  const inherited = Object.entries(process.env).filter(([name]) => !/^(PIGEON_|npm_|NODE$)/.test(name));
  return {
    cwd,
    env: { ...Object.fromEntries(inherited), ...places, PATH: `${bun}:${BARE_PATH}` },
    pigeon: join(cwd, "bin", "pigeon"),
  };
}

/** The files that a commit of this working tree would hold, in a repository of their own. */
function gitCopy(): string {
  const cwd = scratchFolder();
  for (const file of mustRun(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: ROOT,
  }).split("\0")) {
    if (file && Bun.file(join(ROOT, file)).size > 0) cpSync(join(ROOT, file), join(cwd, file));
  }
  const git = ["git", "-c", "user.name=Smoke", "-c", "user.email=smoke@example.com"];
  for (const args of [["init"], ["add", "."], ["commit", "--message", "Copy"]])
    mustRun([...git, ...args], { cwd });
  return `git+file://${cwd}`;
}

await buildBinary();
const binary = join(scratchFolder(), basename(BINARY));
copyFileSync(BINARY, binary);
await proveMainJob("the binary, with no Bun", [binary], { PATH: BARE_PATH });
if (process.argv[2] === "binary") process.exit(0);

await buildPackage();
const packed = scratchFolder();
const tarball = join(
  packed,
  mustRun(["npm", "pack", "--silent", "--ignore-scripts", "--pack-destination", packed], {
    cwd: ROOT,
  }).trim(),
);
const [oldest, newest] = [bunRelease(OLDEST_BUN), bunRelease("latest")];
for (const bun of [oldest, newest]) {
  const release = mustRun([join(bun, "bun"), "--version"]).trim();
  const global = installer(bun);
  mustRun([join(bun, "bun"), "add", "--global", tarball], global);
  await proveMainJob(`bun add --global, Bun ${release}`, [global.pigeon], global.env);
  const bunx = [join(bun, "bunx"), "--bun", "--package", `task-pigeon@${tarball}`, "pigeon"];
  await proveMainJob(`bunx --bun, Bun ${release}`, bunx, installer(bun).env);
}

const fromGit = installer(newest);
mustRun([join(newest, "bun"), "add", "--global", gitCopy()], fromGit);
await proveMainJob("a Git URL", [fromGit.pigeon], fromGit.env);

const consumer = installer(newest);
writeFileSync(join(consumer.cwd, "package.json"), '{ "name": "consumer" }');
mustRun([join(newest, "bun"), "add", tarball], consumer);
match(
  mustRun([join(ROOT, "node_modules", ".bin", "intent"), "load", "task-pigeon#pigeon"], {
    cwd: consumer.cwd,
  }),
  /pigeon brief/,
);
console.log("ok  intent load task-pigeon#pigeon");
