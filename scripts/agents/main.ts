import { deepEqual, equal, ok } from "node:assert/strict";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "../../src/commands/agents/who";
import { AGENT_NAMES, type AgentName } from "../../src/model";
import { buildBinary } from "../build";
import { BINARY, isolatedEnv, mustRun, ROOT } from "../scratch";
import type { Action } from "./scripted-model";
import { installAgents, startAgent } from "./sessions";

/** Runs the real agents against a scripted model, with a throw-away home and no network but loopback. */

const agents = AGENT_NAMES.filter((name) => process.argv.length <= 2 || process.argv.includes(name));

if (process.env.AGENTS_BIN) {
  for (const name of agents) await tryAgent(name, process.env.AGENTS_BIN);
} else {
  await buildBinary();
  const env = { ...process.env, AGENTS_BIN: installAgents(join(ROOT, "dist", "agents")) };
  const offline = [
    "unshare",
    "--net",
    ...(process.getuid?.() === 0 ? [] : ["--map-root-user"]),
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "sh",
  ];
  process.exit(await Bun.spawn([...offline, ...process.argv], { env, stdout: "inherit" }).exited);
}

async function tryAgent(name: AgentName, programs: string): Promise<void> {
  // Sandboxes let everything in /tmp be written, which would hide what is being tested.
  const top = mkdtempSync("/var/tmp/pigeon-agents-");
  try {
    console.log(`${name} ${mustRun([join(programs, name), "--version"], { env: isolatedEnv(top) }).trim()}`);
    await runScenario(name, top, programs);
  } finally {
    rmSync(top, { recursive: true, force: true });
  }
}

async function runScenario(name: AgentName, top: string, programs: string): Promise<void> {
  const [home, bin, main] = [join(top, "home"), join(top, "bin"), join(top, "project")];
  for (const folder of [join(home, ".gemini"), bin, main]) mkdirSync(folder, { recursive: true });
  copyFileSync(BINARY, join(bin, "pigeon"));
  writeFileSync(
    join(home, ".gemini", "settings.json"),
    '{ "security": { "auth": { "selectedType": "gemini-api-key" } } }',
  );
  mkdirSync(join(home, ".claude"));
  writeFileSync(
    join(home, ".claude", "settings.json"),
    '{ "sandbox": { "enabled": true, "failIfUnavailable": true } }',
  );
  const env = { ...isolatedEnv(home), PATH: `${bin}:${programs}:${process.env.PATH}` };
  const run = (...command: string[]): string => mustRun(command, { cwd: main, env });
  const who = (): Agent[] => JSON.parse(run("pigeon", "who", "--json")).agents;
  const passed = (what: string): void => console.log(`  ok  ${what}`);

  run("git", "init", "--quiet");
  run(
    "git",
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.com",
    "commit",
    "--allow-empty",
    "-m",
    "Start",
  );
  run("pigeon", "config", "--by", "andrew");
  for (const title of ["Fix the quokka", "Feed the wombat"]) run("pigeon", "add", title);
  run("pigeon", "setup", name, "--mcp");
  for (const tree of ["one", "two"]) run("git", "worktree", "add", join(top, tree));
  const inTree = (tree: string): { cwd: string; env: typeof env } => ({ cwd: join(top, tree), env });

  const working = Promise.withResolvers<void>();
  const first = startAgent(name, inTree("one"), [
    { shell: "pigeon claim" },
    (): Promise<Action> => {
      working.resolve();
      return new Promise(() => {});
    },
  ]);
  const failure = await Promise.race([working.promise, first.ended]);
  ok(failure === undefined, `The first session ended early:\n${failure}`);
  ok(first.seen[0]?.includes("Fix the quokka") && first.seen[0].includes(`${name}-one`), "No brief.");
  ok(/pigeon\/SKILL\.md|Coordinate with other agents/.test(first.seen[0] ?? ""), "No skill.");
  passed("the brief, the name and the skill reach the model");

  let whileBothRun: Agent[] = [];
  const second = startAgent(name, inTree("two"), [
    { shell: "pigeon claim" },
    (): Action => {
      whileBothRun = who();
      run("pigeon", "message", "add", `@${name}-two stop, wrong approach`);
      return { shell: "false" };
    },
    { tool: "addComment", input: { cardId: 2, text: "over MCP" } },
    (): Action => {
      run("pigeon", "cancel", "2", "--note", "the wombat has eaten");
      return { say: "All done." };
    },
  ]);
  const output = await second.ended;
  deepEqual(
    whileBothRun.map((agent) => `${agent.name} ${agent.state} ${agent.branch} #${agent.claims[0]?.id}`),
    [`${name}-one running one #1`, `${name}-two running two #2`],
    `${JSON.stringify(whileBothRun)}\n${output}`,
  );
  passed(
    `two sessions write from two worktrees${name === "gemini" ? "" : ", in its sandbox,"} and get different names and tasks`,
  );
  const mentions = second.seen.map((request) => request.split("stop, wrong approach").length - 1);
  deepEqual(mentions.slice(0, 4), [0, 0, 1, 1]);
  passed("a message sent in mid-turn is in the next request, once");
  ok(run("pigeon", "log", "--by", `${name}-two`).includes("over MCP"), output);
  passed("an MCP write goes through, under the same name");
  ok(second.seen.length === 5 && second.seen[4]?.includes("the wombat has eaten"), "It was not held.");
  passed("news that comes as it stops holds it once");

  run("pigeon", "add", "Brush the numbat");
  run("pigeon", "update", "1", "--paths", "src");
  const edit = { write: join(top, "two", "src", "quokka.ts") };
  const editor = startAgent(name, inTree("two"), [{ shell: "pigeon claim" }, edit, edit]);
  const edits = await editor.ended;
  deepEqual(JSON.parse(run("pigeon", "show", "3", "--json")).task.paths, ["src/quokka.ts"], edits);
  deepEqual(
    editor.seen.map((request) => request.split("belongs to task #1").length - 1),
    [0, 0, 1, 1],
  );
  passed("an edited file joins the agent's task, and it is told once whose task that file is in");

  const rival = startAgent(name, inTree("one"), [{ shell: "pigeon done 1" }]);
  await rival.ended;
  ok(rival.seen[1]?.includes("another session that is still running"), "It finished the first one's task.");
  passed("a second window in the same worktree cannot finish the first one's task");

  first.kill();
  await first.ended;
  deepEqual(
    who().map(({ state }) => state),
    ["gone", "gone"],
  );
  passed("a killed session and one that ended both show as gone");

  const third = startAgent(name, inTree("one"), [{ shell: "pigeon claim 1 && pigeon done 1" }]);
  await third.ended;
  ok(third.seen[0]?.includes("resume with pigeon claim 1"), "The brief did not offer it.");
  equal(JSON.parse(run("pigeon", "show", "1", "--json")).task.status, "done");
  passed("the next session is offered the killed one's task, and resumes it");

  if (name !== "codex") return;
  const readOnly = (line: string): string =>
    mustRun(["codex", "sandbox", "-P", ":read-only", "--", "sh", "-c", line], inTree("one"));
  ok(readOnly("pigeon list --all && pigeon search quokka").includes("Fix the quokka"));
  ok(readOnly("! pigeon add more 2>&1").includes("writable_roots"));
  passed("a read-only sandbox can read, and its refusal names the setting");
}
