import { expect, setDefaultTimeout, test } from "bun:test";
import { addDecision } from "../src/commands/decisions/decisions";
import { storeHandoff } from "../src/commands/handoffs/handoffs";
import { addMessage } from "../src/commands/messages/messages";
import { claimTask } from "../src/commands/tasks/claims";
import { addComment } from "../src/commands/tasks/comment";
import { addTask } from "../src/commands/tasks/edit";
import { commitMentions } from "../src/commands/tasks/mentions";
import { blockTask, finishTask, reopenTask, submitTask } from "../src/commands/tasks/moves";
import { ids, project, range, TIMEOUT_MS } from "./support/project";
import { monitorOf } from "./support/terminal";

setDefaultTimeout(TIMEOUT_MS);

test("the brief starts from the caller's own handoff and offers nobody else's claim", () => {
  const p = project();
  for (const priority of ["low", "urgent", "normal", "high", "high"])
    p.ok("add", `${priority} task`, "--priority", priority);
  p.ok("add", "not ready", "--priority", "urgent", "--after", "3");
  p.ok("claim", "1", "--by", "codex");
  p.ok("handoff", "save", "--by", "codex", "--summary", "mine");
  p.ok("claim", "2", "--by", "claude", "--intent", "it is urgent");
  p.ok("handoff", "save", "--by", "claude", "--summary", "theirs");
  const brief = p.json("brief", "--by", "codex");
  expect(brief).toMatchObject({
    handoff: { summary: "mine" },
    newerHandoffs: { items: [{ id: 2, by: "claude" }] },
  });
  expect(brief.changes.items).toMatchObject([{ kind: "claimed", taskId: 2, intent: "it is urgent" }]);
  expect(ids(brief.next)).toEqual([1, 4, 5]);
  expect(p.json("brief", "--by", "ana")).toMatchObject({
    handoff: { summary: "theirs" },
    changes: { total: 0 },
  });
});

test("finished blockers and superseded decisions leave the brief", () => {
  const p = project();
  for (const id of ["1", "2"]) p.ok("add", "t") && p.ok("block", id, "--note", `obstacle-${id}`);
  p.ok("decision", "add", "old way", "--task", "1");
  p.ok("decision", "add", "new way", "--supersedes", "1");
  p.fails(4, "decision", "add", "third way", "--supersedes", "1");
  p.ok(
    "handoff",
    "save",
    "--summary",
    "s",
    "--blocker",
    "waiting on #1",
    "--blocker",
    "waiting on #2",
    "--blocker",
    "legal",
  );
  p.ok("done", "1");
  const brief = p.ok("brief");
  for (const text of ["obstacle-2", "new way", "waiting on #2", "legal"]) expect(brief).toContain(text);
  for (const text of ["obstacle-1", "old way", "waiting on #1"]) expect(brief).not.toContain(text);
  expect(ids(p.json("decision", "list").decisions)).toEqual([2]);
  expect(p.json("decision", "list", "--all", "--task", "1").decisions).toMatchObject([
    { supersededBy: 2 },
    { supersedes: 1 },
  ]);
});

test("the brief of an overflowing queue keeps every section within 2,000 characters, and its commands work", async () => {
  const p = project({ env: { PIGEON_STALE_AFTER: "0" } });
  const client = await p.client();
  const long = (length) => "🐦\tw ".repeat(length / 4);
  const [me, by] = ["me", "n".repeat(64)];
  const points = range(100).map(() => long(5000));
  await client.call(storeHandoff, { by: me, summary: long(100_000), nextSteps: points, blockers: points });
  for (const id of range(30)) {
    await client.call(addTask, { title: long(500), by, intent: long(120) });
    if (id > 20) await client.call(blockTask, { id, note: long(9000), blockedBy: long(500) });
    else if (id > 10) await client.call(claimTask, { id, by, intent: long(120) });
    if (id > 10 && id < 17) await client.call(submitTask, { id, by });
    await client.call(addComment, { id, by, text: long(9000) });
    await client.call(addDecision, { by, text: long(9000) });
    await client.call(addMessage, { by, to: me, body: long(9000) });
    await client.call(storeHandoff, { by: `${id}${by}`.slice(0, 64), summary: "s" });
  }
  await client.call(finishTask, { id: 1 });
  for (const id of range(6).map((n) => n + 1)) {
    await client.call(claimTask, { id, by: me });
    await client.call(submitTask, { id });
    await client.call(reopenTask, { id, note: long(9000) });
    await client.call(blockTask, { id: id + 20, note: long(9000), blockedBy: "#1" });
  }
  for (const env of [{}, { COLUMNS: "20", FORCE_COLOR: "1" }]) {
    expect(p.with(env).ok("brief", "--by", me).length).toBeLessThanOrEqual(2000);
  }
  const commands = Array.from(
    p.ok("brief", "--by", me).matchAll(/\+\d+ more: (pigeon .*)/g),
    (match) => match[1],
  );
  expect(commands).toHaveLength(11);
  for (const command of commands) expect(p.sh(command)).toMatchObject({ code: 0, err: "" });
});

test("a handoff reports the caller's own work, moves nothing, and can be edited and deleted", () => {
  const p = project({ env: { PIGEON_BY: "codex" } });
  p.ok("add", "before");
  expect(p.json("handoff", "save", "--summary", "checkpoint", "--no-sync-git").touched).toEqual([]);
  p.ok("add", "mine");
  p.ok("add", "theirs", "--by", "claude");
  const before = p.json("list").tasks;
  const saved = p.json(
    "handoff",
    "save",
    "--summary",
    "secret",
    "--finding",
    "a, b",
    "--finding",
    "c",
    "--next",
    "n",
  );
  expect(saved).toMatchObject({ handoff: { id: 2, findings: ["a, b", "c"] }, touched: [{ title: "mine" }] });
  expect(saved.resumePrompt.split("\n")).toHaveLength(2);
  expect(p.json("list").tasks).toEqual(before);
  p.ok("handoff", "edit", "2", "--summary", "reworded", "--next", "");
  expect(p.json("handoff", "show").handoff).toMatchObject({
    summary: "reworded",
    findings: ["a, b", "c"],
    nextSteps: [],
  });
  p.ok("handoff", "delete", "2");
  p.fails(3, "handoff", "show", "2");
  expect(ids(p.json("handoff", "list").handoffs)).toEqual([1]);
  expect(p.ok("log", "--json")).not.toContain("secret");
});

test("comments, plans and decisions appear in show, log, search and the monitor", async () => {
  const p = project();
  p.ok("add", "t");
  p.ok("comment", "1", "aardvark");
  p.ok("plan", "1", "--step", "badger");
  expect(p.json("plan", "1", "--accept", "capybara").task.plan).toEqual({
    steps: ["badger"],
    acceptance: ["capybara"],
  });
  p.ok("decision", "add", "dingo", "--task", "1");
  p.ok("decision", "add", "echidna");
  const m = await monitorOf(p);
  await m.press("\r", "History");
  for (const word of ["aardvark", "badger", "capybara", "dingo"]) {
    for (const text of [p.ok("show", "1"), p.ok("log"), m.screen()]) expect(text).toContain(word);
    expect(ids(p.json("search", word).tasks)).toEqual([1]);
  }
  expect(p.ok("search", "echidna")).toBe("decision 2  echidna\n");
});

test.each([
  ["Fix #1, #2/#3 and (#4) too\n\nCloses #5.", [1, 2, 3, 4, 5]],
  ["See other/repo#12, #12abc, &#12; #012, #1.5 and https://example.com/#12", []],
  ["Fix #3 (#12)", [3]],
  ['Revert "Fix it (#12)" (#13)', []],
  ["Merge pull request #12 from a/b\n\nFor #4", [4]],
])("the commit message %j mentions %j", (message, tasks) => {
  expect(commitMentions(message)).toEqual(tasks);
});

test("sync-git links each commit once, on any branch, also after a rebase, and none older than the task", () => {
  const p = project();
  const commit = (message, ...flags) => {
    p.write(`${message.length}.txt`, message);
    p.git("add", ".");
    p.git("commit", "--quiet", "-m", message, ...flags);
  };
  p.ok("add", "one");
  p.ok("add", "two");
  p.git("checkout", "--quiet", "-b", "feature");
  commit("Work on #1\n\nAlso #2 and the unknown #99");
  p.git("checkout", "--quiet", "main");
  commit("Long ago #1", "--date", "2020-01-01T00:00:00Z");
  expect(p.json("sync-git").linked).toMatchObject([{ taskId: 1, subject: "Work on #1" }, { taskId: 2 }]);
  p.git("rebase", "--quiet", "main", "feature");
  expect(p.json("sync-git").linked).toEqual([]);
  expect(p.json("show", "1").commits).toMatchObject([
    { hash: p.git("rev-parse", "feature").trim(), author: "Test" },
  ]);
});

test("an empty repository, no repository or no Git never loses a handoff", () => {
  const empty = project({ git: false });
  empty.git("init", "--quiet");
  expect(empty.json("handoff", "save", "--summary", "s").gitError).toBeNull();
  for (const p of [project({ git: false }), project().with({ PATH: "/nowhere" })]) {
    expect(p.run("handoff", "save", "--summary", "kept")).toMatchObject({
      code: 0,
      err: expect.stringContaining("No commits were linked"),
    });
    expect(p.json("handoff", "show").handoff.summary).toBe("kept");
    expect(p.fails(1, "sync-git").code).toBe("git");
  }
});
