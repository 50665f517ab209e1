import { Database } from "bun:sqlite";
import { expect, setDefaultTimeout, test } from "bun:test";
import { chmodSync, existsSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { fromPs } from "../src/lib/processes";
import { claudeIn, hookOf, worktree } from "./support/agents";
import { agent } from "./support/mcp";
import { afterTest, ids, PIGEON, project, projectWith, range, TIMEOUT_MS } from "./support/project";
import { serving } from "./support/server";
import { unprivileged } from "./support/unprivileged";

setDefaultTimeout(TIMEOUT_MS);

const states = (p) =>
  p.json("who").agents.map(({ name, state, claims }) => `${name} ${state} ${ids(claims)}`);

test.each([
  ["claude", { CLAUDECODE: "1" }, "claude-code"],
  ["codex", { CODEX_THREAD_ID: "t" }, "codex-mcp-client"],
  ["gemini", { GEMINI_CLI: "1" }, "gemini-cli-mcp-client"],
])("%s is named after its checkout, alike in the shell and over MCP", async (name, env, client) => {
  const p = projectWith(["t"]);
  const tree = worktree(p, "Auth Fix");
  expect(p.with(env).json("whoami")).toMatchObject({ by: name, source: "agent" });
  expect(tree.with(env).ok("whoami")).toMatch(new RegExp(`${name}-auth-fix .*environment`));
  expect(worktree(p, "other/a").with(env).json("whoami").by).toBe(`${name}-a`);
  expect(worktree(p, "again/a").with(env).json("whoami").by).toBe(`${name}-a1`);
  await (await agent(tree, client)).call("addComment", { cardId: 1, text: "hi" });
  expect(p.json("log").events.at(-1).by).toBe(`${name}-auth-fix`);
});

test("a detected name comes last, or before the config once setup has run, and satisfies no requirement", async () => {
  const p = projectWith(["t"]);
  const claude = claudeIn(p, "s");
  p.ok("config", "--by", "andrew", "--require", "claim.by");
  expect(claude.json("whoami").by).toBe("andrew");
  p.ok("setup", "claude");
  expect([p, claude, claude.with({ PIGEON_BY: "ana" })].map((caller) => caller.json("whoami").by)).toEqual([
    "andrew",
    "claude",
    "ana",
  ]);
  for (const flags of [[], ["--wait"]])
    expect(claude.fails(2, "claim", ...flags).message).toContain("detected name");
  const overMcp = await agent(p, "claude-code");
  expect((await overMcp.fails("moveCard", { cardId: 1, to: "claimed", intent: "i" })).needs).toEqual(["by"]);
  claude.ok("claim", "--by", "claude");
});

test("@claude and --for claude reach every claude, but news for the main checkout's reaches only that one", () => {
  const p = projectWith(["a", "b"]);
  const [main, other] = [claudeIn(p, "main"), claudeIn(worktree(p, "x"), "x")];
  p.ok("update", "2", "--for", "claude");
  main.ok("claim", "1");
  expect(other.json("claim").task.id).toBe(2);
  p.ok("message", "add", "@claude everybody", "--by", "ana");
  p.ok("comment", "1", "only you", "--by", "ana");
  const bodies = (caller) => caller.json("inbox").messages.map(({ body }) => body);
  expect([main, other].map(bodies)).toEqual([["@claude everybody", "only you"], ["@claude everybody"]]);
  expect(p.json("inbox", "--by", "claudette").messages).toEqual([]);
});

test.each(["locally", "through a server"])(
  "a running session's claim is its own, and is resumed once it is gone, %s",
  async (route) => {
    const host = projectWith(["t", "u"]);
    const p = route === "locally" ? host : host.with((await serving(host)).client.env);
    const [first, second] = [claudeIn(p, "first"), claudeIn(p, "second")];
    expect(first.json("claim").task).toMatchObject({
      claimedBy: "claude",
      session: "claude:first",
      worktree: p.cwd,
      branch: "main",
    });
    for (const move of [["done"], ["block", "--note", "n"], ["submit"], ["release"], ["claim"]])
      second.fails(4, ...move, "1");
    expect(second.ok("brief")).not.toContain("yours");
    second.ok("claim");
    expect(states(p).sort()).toEqual(["claude running 1", "claude running 2"]);

    await first.kill();
    expect(states(p)).toEqual(["claude running 2", "claude gone 1"]);
    expect(p.ok("list")).toMatch(/#1 +claimed \(gone\).*\n#2 +claimed +u/);
    expect(p.ok("brief", "--by", "ana")).toMatch(/gone agents.*\n {2}#1 t/);
    expect(second.ok("brief")).toContain("resume with pigeon claim 1");
    p.fails(4, "claim", "1", "--by", "codex");
    expect(second.json("claim", "1").task).toMatchObject({ session: "claude:second", gone: false });
  },
);

test("a person, and a forced session, can move a running session's claim, and it is told", () => {
  const p = projectWith(["a", "b", "c"]);
  const [owner, other] = [claudeIn(p, "owner"), claudeIn(p, "other")];
  for (const _ of range(2)) owner.ok("claim");
  expect(p.json("release", "1").overrode).toBe("claude");
  other.ok("done", "2", "--force");
  expect(owner.json("inbox").messages.map(({ body }) => body)).toEqual([
    "Released #1, which was your claim",
    "Finished #2, which was your claim",
  ]);
  owner.ok("claim", "1");
  expect(other.json("claim", "1", "--force").task.session).toBe("claude:other");
  expect(owner.json("inbox").messages.at(-1).body).toBe("Resumed #1, which was your claim");
  // As before names were detected: it claims under a name, and then gives none.
  owner.ok("claim", "3", "--by", "ana");
  owner.ok("done", "3");
  expect(p.json("inbox", "--by", "ana").messages).toEqual([]);
});

test("an agent under the config's name still cannot move another name's claim", () => {
  const p = projectWith(["t"]);
  p.ok("config", "--by", "andrew");
  p.ok("claim", "--by", "alice");
  claudeIn(p, "s").fails(4, "done", "1");
});

test("release --gone frees only the claims whose session is known to have ended", async () => {
  const p = projectWith(range(6).map(String));
  const sessions = ["running", "killed", "reused", "elsewhere", "rebooted"].map((id) => claudeIn(p, id));
  for (const [index, session] of sessions.entries()) session.ok("claim", "--by", `a${index}`);
  p.ok("claim", "--by", "person");
  await sessions[1].kill();
  using db = new Database(p.db);
  const alter = (id, key) =>
    db.run("update sessions set process = json_set(process, ?, 'other') where id = ?", [
      `$.${key}`,
      `claude:${id}`,
    ]);
  alter("reused", "started");
  alter("elsewhere", "machine");
  alter("rebooted", "boot");
  expect(states(p)).toEqual([
    "a0 running 1",
    "a3 unknown 4",
    "person unknown 6",
    "a1 gone 2",
    "a2 gone 3",
    "a4 gone 5",
  ]);
  expect(ids(p.json("release", "--gone").tasks)).toEqual([2, 3, 5]);
  p.fails(2, "release", "1", "--gone");
});

const SANDBOX = ["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc"];

test.if(Bun.spawnSync(["sh", "-c", `${SANDBOX.join(" ")} true`]).success)(
  "from a sandbox that hides processes, a session is unknown",
  () => {
    const p = projectWith(["t"]);
    claudeIn(p, "s").ok("claim");
    const inside = (line) => JSON.parse(p.sh(`${[...SANDBOX, ...PIGEON].join(" ")} ${line} --json`).out);
    expect([inside("who").agents[0].state, inside("release --gone").tasks]).toEqual(["unknown", []]);
  },
);

test.if(existsSync("/bin/ps"))(
  "ps tells the same process from another, as it must where there is no /proc",
  async () => {
    const { pid, kill } = claudeIn(project({ git: false }), "s");
    expect(fromPs(pid)).toMatchObject({
      parent: process.pid,
      started: expect.stringMatching(/:\d\d \d{4}$/),
      isDefunct: false,
    });
    expect(fromPs(pid).command()).toEqual(["sleep", "600"]);
    await kill();
    expect(fromPs(pid)).toBeUndefined();
  },
);

test("an agent that gives no session id is known by its process, also when another agent started it", () => {
  const p = projectWith(["t"]);
  symlinkSync(Bun.which("bash"), join(p.home, "gemini"));
  const inner = `${PIGEON.join(" ")} claim; ${PIGEON.join(" ")} who; true`;
  expect(claudeIn(p, "outer").with({ GEMINI_CLI: "1" }).sh(`~/gemini -c '${inner}'`).out).toContain(
    "gemini  running",
  );
  expect(states(p)).toEqual(["gemini gone 1"]);
});

test("after /clear, an MCP server's calls belong to its process's new session", async () => {
  const p = projectWith(["t"]);
  const before = claudeIn(p, "before");
  const after = before.with({ CLAUDE_CODE_SESSION_ID: "after" });
  const overMcp = await agent(before, "claude-code");
  await hookOf(before, "claude", "SessionStart");
  await hookOf(before, "claude", "SessionEnd", { reason: "clear" });
  await hookOf(after, "claude", "SessionStart", { source: "clear" });
  const { id } = (await overMcp.run("claimTask")).task;
  expect(after.json("show", `${id}`).task.session).toBe("claude:after");
  after.ok("done", "1");
});

test("any write says that its author has unread mentions", async () => {
  const p = projectWith(["t"]);
  expect(p.run("add", "quiet", "--by", "ana", "--json")).toMatchObject({
    err: "",
    out: expect.not.stringContaining("unread"),
  });
  p.ok("message", "add", "@ana stop");
  p.ok("message", "add", "to nobody");
  for (const write of [
    ["claim", "--wait"],
    ["update", "1", "2", "--note", "n"],
    ["handoff", "save", "--summary", "s"],
  ]) {
    const { out, err } = p.run(...write, "--by", "ana", "--json");
    expect([JSON.parse(out).unread, err]).toEqual([1, "You have 1 unread mention: pigeon inbox --by ana\n"]);
  }
  expect((await (await agent(p, "ana")).call("addComment", { cardId: 1, text: "t" })).unread).toBe(1);
  expect(p.run("list", "--by", "ana").err).toBe("");
  expect(p.run("message", "ack", "1", "--by", "ana").err).toBe("");
});

test("where nothing can be written, reads work and a write names the folder and the sandbox's setting", () => {
  const p = projectWith(["quokka"]);
  p.ok("message", "add", "@codex hello");
  const folder = dirname(p.db);
  chmodSync(folder, 0o555);
  chmodSync(p.db, 0o444);
  afterTest(() => chmodSync(folder, 0o755));
  const codex = p.with({ CODEX_THREAD_ID: "t", TMPDIR: folder });
  for (const read of [["list"], ["show", "1"], ["search", "quokka"], ["brief"]])
    expect(unprivileged(codex, ...read)).toMatchObject({ code: 0, out: expect.stringContaining("quokka") });
  expect(unprivileged(codex, "wait", "--timeout", "0").out).toContain("hello");
  const { code, err } = unprivileged(codex, "claim");
  expect(code).toBe(1);
  expect(err).toContain(`${folder} must be in Codex's sandbox_workspace_write.writable_roots`);
});
