import { expect, setDefaultTimeout, test } from "bun:test";
import { ids, project, projectWith, range, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

const unread = (p, name) =>
  p.json("message", "list", "--unread", "--by", name).messages.map(({ body }) => body);

test("a comment reaches the names in it and the task's holder, and nobody else", () => {
  const p = projectWith(["t"]);
  p.ok("comment", "1", "nobody holds it", "--by", "ana");
  p.ok("claim", "--by", "codex");
  p.ok("comment", "1", "my own, @codex, about `@Override`", "--by", "codex");
  expect(p.json("message", "list", "--all").messages).toEqual([]);
  expect(p.json("comment", "1", "@Bob why?", "--by", "ana").told).toEqual(["codex", "bob"]);
  expect(["codex", "bob", "ana", "eve"].map((name) => unread(p, name).length)).toEqual([1, 1, 0, 0]);
  expect(p.ok("show", "1").match(/why\?/g)).toHaveLength(1);
  p.ok("message", "ack", "1", "--by", "bob");
  expect(p.json("message", "list").messages).toMatchObject([{ taskId: 1, notice: "commented" }]);
  p.ok("message", "ack", "--all", "--by", "codex");
  expect(p.json("message", "list").messages).toEqual([]);
});

test("@all reaches everybody but its author", () => {
  const p = project();
  p.ok("message", "add", "@all freeze", "--by", "ana");
  expect(p.json("wait", "--by", "bob", "--mentions-only", "--timeout", "0").changes).toHaveLength(1);
  expect(["ana", "eve"].map((name) => p.json("inbox", "--by", name).messages.length)).toEqual([0, 1]);
});

test("a message can be tied to a task, and so are the replies to it", () => {
  const p = projectWith(["t"]);
  p.fails(3, "message", "add", "lost", "--task", "9");
  p.ok("message", "add", "a question", "--task", "1", "--by", "ana");
  p.ok("message", "reply", "1", "an answer", "--by", "bob");
  expect(ids(p.json("show", "1").messages)).toEqual([1, 2]);
  expect(p.ok("show", "1")).toMatch(/Messages\n.*a question.*an answer/s);
});

test("a mention in a block's note wakes that name's wait", async () => {
  const p = projectWith(["t"]);
  const { cursor } = p.json("status");
  const waiter = p.start("wait", "--by", "andrew", "--mentions-only", "--hide-tasks", "--since", `${cursor}`);
  p.ok("block", "1", "--note", "@andrew which key?", "--by", "codex");
  expect((await waiter.ended).out).toMatch(/codex posted message #1 on #1 t\n.*which key\?/);
});

test("wait --task wakes for that task and its messages alone, in any state", () => {
  const p = projectWith(["mine", "other"]);
  let { cursor } = p.json("status");
  const kindsAfter = (...args) => {
    p.ok(...args);
    const { out } = p.run(
      "wait",
      "--task",
      "1",
      "--by",
      "ana",
      "--since",
      `${cursor}`,
      "--timeout",
      "0",
      "--json",
    );
    ({ cursor } = p.json("status"));
    return JSON.parse(out).changes?.map(({ kind }) => kind);
  };
  expect(kindsAfter("done", "2")).toBeUndefined();
  expect(kindsAfter("message", "add", "@ana unrelated")).toBeUndefined();
  expect(kindsAfter("message", "add", "related", "--task", "1")).toEqual(["messaged"]);
  expect(kindsAfter("done", "1")).toEqual(["done"]);
  expect(kindsAfter("comment", "1", "late")).toEqual(["commented"]);
  p.fails(3, "wait", "--task", "9");
});

test.each(["#2, #3", "2,3", "waiting on #2 and #3"])(
  "a task blocked by %p can go on once they are all done, and its owner is told",
  (blocker) => {
    const p = projectWith(["mine", "a", "b", "a pull request's"]);
    p.ok("claim", "--by", "codex");
    p.ok("block", "1", "--note", "later", "--blocked-by", blocker);
    p.ok("block", "4", "--note", "later", "--blocked-by", "PR #2");
    expect(p.json("done", "2").unblocked).toBeUndefined();
    expect(ids(p.json("done", "3", "--by", "codex").unblocked)).toEqual([1]);
    expect(unread(p, "codex")).toEqual([
      `#2 is done, and #1 is blocked by ${blocker}`,
      "#3 is done, so #1 can go on",
    ]);
    expect(p.ok("brief", "--by", "codex")).toContain("Can go on\n  #1 mine");
    expect(p.ok("list")).toContain("blocked (can go on)");
    expect(p.json("inbox", "--by", "codex").blocked).toMatchObject([
      { id: 1, blockedBy: blocker, command: "pigeon claim 1 --by codex" },
    ]);
    expect(p.json("inbox", "--by", "ana").blocked).toEqual([]);
    p.ok("reopen", "3");
    expect(p.json("inbox", "--by", "codex").blocked).toEqual([]);
  },
);

test("a task cannot go on while its blocker names anything else, or once it is blocked anew", () => {
  const p = projectWith(["first", "mixed", "again"]);
  p.ok("block", "2", "--note", "n", "--blocked-by", "ops and #1");
  p.ok("block", "3", "--note", "n", "--blocked-by", "1");
  expect(ids(p.json("done", "1").unblocked)).toEqual([3]);
  expect(p.json("block", "3", "--note", "@ops a token?").task).toMatchObject({
    blockedBy: null,
    canGoOn: false,
  });
  p.ok("message", "ack", "--all", "--by", "ops");
  expect(ids(p.json("inbox", "--by", "ops").blocked)).toEqual([2, 3]);
});

test("a blocker and a message follow their task when a merge gives it another id", () => {
  const [here, there] = [projectWith(["done here", "other"]), projectWith(["blocker", "blocked"])];
  here.ok("done", "1");
  there.ok("block", "2", "--note", "@ana later", "--blocked-by", "#1");
  for (const _ of range(2))
    expect(here.json("db", "merge", "--from", there.db, "--apply").conflicts).toEqual([]);
  expect(here.json("show", "4")).toMatchObject({
    task: { blockedBy: "#3", canGoOn: false },
    messages: [{ taskId: 4 }],
  });
  expect(ids(here.json("done", "3").unblocked)).toEqual([4]);
});

test("a notice for somebody else wakes nobody who waits for messages", () => {
  const p = projectWith(["t"]);
  p.ok("claim", "--by", "codex");
  p.ok("comment", "1", "why?", "--by", "ana");
  p.fails(5, "wait", "--by", "zed", "--hide-tasks", "--since", "0", "--timeout", "0");
});

test("the inbox holds all that waits for a name, each with a command that works", () => {
  const p = projectWith(range(8).map(String));
  const me = "o'neil";
  for (const id of range(5)) p.ok("claim", `${id}`, "--by", id === 2 ? me : "codex");
  for (const id of ["1", "2"]) p.ok("submit", id);
  p.ok("block", "3", "--note", "which key?", "--blocked-by", "O'Neil");
  p.ok("block", "4", "--note", "stuck");
  p.ok("block", "5", "--note", "@bob yours");
  p.ok("block", "6", "--note", "no access", "--blocked-by", "mo'neil");
  p.ok("update", "7", "8", "--for", me);
  p.ok("update", "7", "--after", "1");
  p.ok("message", "add", "look", "--to", me);
  p.ok("message", "add", "to nobody");
  const { more, total, ...lists } = p.json("inbox", "--by", me);
  expect(total).toBe(6);
  expect(Object.values(lists).map(ids)).toEqual([[1], [3, 4], [8, 7], [2]]);
  expect([more, p.json("inbox", "--by", me, "--limit", "1").more]).toEqual([false, true]);
  const text = p.ok("inbox", "--by", me);
  for (const { command } of Object.values(lists).flat()) {
    expect(text).toContain(command);
    expect(p.sh(command).code).toBe(0);
  }
  expect(project().ok("inbox", "--by", "ana")).toBe("Nothing waits for you.\n");
  p.fails(2, "inbox");
});

test("log --since takes a duration or a date, and a bare number is a cursor", () => {
  const p = project();
  p.sh(
    "pigeon snapshot import --file -",
    JSON.stringify({ version: 1, tasks: [{ title: "old", createdAt: "2026-03-02" }] }),
  );
  p.ok("add", "new");
  const since = (value) =>
    p
      .json("log", "--since", value)
      .events.map(({ title }) => title)
      .join();
  expect(["12h", "2026-03-02", "2026-03-02 00:01", "1", "20260302"].map(since)).toEqual([
    "new",
    "old,new",
    "new",
    "new",
    "",
  ]);
  for (const value of ["yesterday", "-1", "03/02/2026"]) p.fails(2, "log", "--since", value);
});

test("the brief names every agent's latest handoff", () => {
  const p = project();
  for (const name of ["ana", "bob", "ana", "me", "eve", "bob"])
    p.ok("handoff", "save", "--summary", "s", "--no-sync-git", "--by", name);
  p.ok("handoff", "delete", "6");
  expect(p.ok("brief", "--by", "me")).toContain("eve 5 (newer), ana 3, bob 2\n");
});
