import { expect, setDefaultTimeout, test } from "bun:test";
import { agent } from "./support/mcp";
import { ids, project, projectWith, range, TIMEOUT_MS } from "./support/project";
import { serving } from "./support/server";

setDefaultTimeout(TIMEOUT_MS);

test("a claim prints all that the worker needs, and a note never touches the description", () => {
  const p = project();
  p.ok("add", "Auth", "--description", "Signing in.");
  p.ok("add", "Hash tokens", "--description", "Use argon2id.", "--parent", "1");
  p.ok("update", "2", "--note", "half done");
  p.ok("plan", "2", "--step", "Store", "--step", "Rotate", "--accept", "Tests pass", "--check", "1");
  for (const n of range(4)) p.ok("comment", "2", `remark ${n}`, "--by", "ana");
  expect(p.ok("claim", "--by", "codex")).toBe(`Claimed #2  Hash tokens
Use argon2id.
note: half done
Part of #1 Auth: Signing in.

Plan 1/2
1. [x] Store
2. [ ] Rotate

Done when 0/1
1. [ ] Tests pass

Latest comments
- ana: remark 2
- ana: remark 3
- ana: remark 4
Earlier ones: pigeon show 2
`);
});

test("a parent shows its progress, waits for its children, and passes its prerequisites on", () => {
  const p = projectWith(["design"]);
  p.ok("add", "epic", "--after", "1");
  p.sh("pigeon add --file - --parent 2", "- [x] a\n- [ ] b\n- [ ] c\n- [ ] d\n");
  expect(ids(p.json("list", "--ready").tasks)).toEqual([1]);
  expect(ids(p.json("done", "1").freed)).toEqual([4, 5, 6]);
  p.ok("cancel", "6");
  expect(p.ok("list")).toMatch(/#2 +pending \(1\/3 children\) +epic/);
  expect(p.ok("show", "2")).toMatch(/Children 1\/3\n#3 +done +a\n#4 .*#6 +cancelled/s);
  expect(ids(p.json("list", "--parent", "2").tasks)).toEqual([4, 5]);
  p.fails(3, "list", "--parent", "99");
  for (const move of ["claim", "done"])
    expect(p.fails(4, move, "2")).toMatchObject({
      message: expect.stringContaining("#4, #5"),
      needs: ["force"],
    });
  expect(p.fails(2, "update", "4", "--after", "2").message).toBe(
    "That would make a cycle: #4 after #2, #4 under #2.",
  );
  p.fails(2, "update", "1", "--parent", "5");
  p.ok("done", "4");
  expect(ids(p.json("cancel", "5").freed)).toEqual([2]);
});

test("a name from a config file overrides another's claim, but not open children", async () => {
  const host = projectWith(["epic"]);
  host.ok("add", "child", "--parent", "1");
  host.ok("claim", "2", "--by", "codex");
  const { client } = await serving(host);
  for (const p of [host, client]) {
    p.ok("config", "--by", "andrew");
    p.fails(4, "done", "1");
    expect(p.json("block", "2", "--note", "wait").overrode).toBe("codex");
  }
});

test("a bare claim takes what is meant for the caller first, and never what is meant for another", () => {
  const p = project();
  p.ok("add", "bob's", "--for", "@Bob");
  p.ok("add", "anybody's", "--priority", "urgent");
  p.ok("add", "ana's", "--for", "ana");
  expect(p.ok("list")).toMatch(/FOR.*\n#1 +pending +bob's +bob/);
  expect(p.json("claim", "--by", "ana", "--order", "priority").task.id).toBe(3);
  expect(p.json("claim", "--by", "ana").task.id).toBe(2);
  for (const name of [[], ["--by", "ana"]]) {
    expect(p.fails(5, "claim", ...name).message).toContain("meant for somebody else");
    expect(p.fails(4, "claim", "1", ...name).needs).toEqual(["force"]);
  }
  expect(["ana", "bob"].map((name) => ids(p.json("list", "--mine", "--by", name).tasks))).toEqual([
    [2, 3],
    [1],
  ]);
  p.fails(2, "list", "--mine");
  p.fails(2, "update", "1", "--for", "all");
  expect(p.json("update", "1", "--for", "").task.assignee).toBeNull();
});

test("ticks follow their items, and a number that names none changes nothing", () => {
  const p = projectWith(["t"]);
  const plan = (...args) => p.json("plan", "1", ...args).task.plan;
  expect(plan("--step", "a", "--step", "b")).toEqual({ steps: ["a", "b"], acceptance: [] });
  expect(plan("--add-step", "c", "--check", "1,3", "--add-accept", "x", "--check-accept", "1")).toEqual({
    steps: ["a", "b", "c"],
    acceptance: ["x"],
    stepsDone: [1, 3],
    acceptanceDone: [1],
  });
  expect(plan("--uncheck", "1").stepsDone).toEqual([3]);
  expect(p.ok("list")).toContain("pending (1/3 steps, 1/1 criteria)");
  expect(p.ok("show", "1")).toContain("unticked: a");
  for (const number of ["0", "4", "x"]) p.fails(2, "plan", "1", "--add-accept", "y", "--check", number);
  expect(plan("--step", "c", "--step", "d", "--uncheck-accept", "1")).toEqual({
    steps: ["c", "d"],
    acceptance: ["x"],
    stepsDone: [1],
  });
});

test("submitted work frees nothing until anybody accepts it, and goes back to its owner with the reason", () => {
  const p = projectWith(["work"]);
  p.ok("add", "next", "--after", "1");
  p.fails(4, "submit", "1");
  p.ok("claim", "--by", "codex");
  p.fails(4, "submit", "1", "--by", "claude");
  expect(p.json("submit", "1", "--by", "codex").task.status).toBe("review");
  p.fails(5, "claim");
  expect(p.ok("monitor", "--once")).toMatch(/1 review.*#1 +review +work/s);
  expect(p.ok("reopen", "1", "--note", "no tests", "--by", "andrew")).toBe("Sent back #1  work\n");
  expect(p.json("show", "1").task).toMatchObject({ status: "claimed", claimedBy: "codex" });
  expect(p.json("inbox", "--by", "codex").messages).toMatchObject([
    { by: "andrew", taskId: 1, body: "Sent back #1: no tests" },
  ]);
  expect(p.ok("brief", "--by", "codex")).toContain("Back from review\n  #1 work (no tests)");
  p.ok("submit", "1", "--by", "codex");
  expect(p.ok("brief", "--by", "codex")).not.toContain("Back from review");
  expect(p.json("show", "1").task.note).toBeNull();
  expect(p.json("inbox", "--by", "codex").messages).toEqual([]);
  expect(p.json("done", "1", "--by", "andrew")).toEqual({
    task: expect.objectContaining({ status: "done", claimedBy: "codex" }),
    freed: [expect.objectContaining({ id: 2 })],
  });
  expect(p.ok("status")).not.toMatch(/review|cancelled/);
});

test("cancelling tells the owner, and names each dependent with a command that frees it", () => {
  const p = project();
  p.ok("add", "wrong", "--labels", "v1");
  p.ok("add", "next", "--after", "1", "--labels", "v1");
  p.ok("claim", "--by", "codex");
  const out = p.ok("cancel", "1", "--by", "andrew", "--note", "not needed");
  expect(p.json("inbox", "--by", "codex").messages).toMatchObject([{ body: "Cancelled #1: not needed" }]);
  expect(p.json("labels").labels).toEqual([{ label: "v1", done: 0, total: 1 }]);
  expect(p.fails(4, "done", "1", "--by", "codex").message).toContain("cancelled");
  p.fails(5, "claim");
  const { cursor } = p.json("status");
  expect(p.json("cancel", "1").stranded).toMatchObject([{ id: 2 }]);
  expect(p.json("status").cursor).toBe(cursor);
  p.sh(/pigeon update.*/.exec(out)[0]);
  expect(p.json("claim").task.id).toBe(2);
  expect(p.json("reopen", "1").task).toMatchObject({ status: "pending", claimedBy: null, cancelledAt: null });
});

test("a duplicate's dependents move to the original", () => {
  const p = projectWith(["original", "copy"]);
  p.ok("add", "next", "--after", "2");
  p.ok("add", "stuck");
  p.ok("block", "4", "--note", "later", "--blocked-by", "#2");
  expect(p.json("cancel", "2", "--duplicate-of", "1")).toMatchObject({
    task: { duplicateOf: 1 },
    redirected: [
      { id: 3, after: [1] },
      { id: 4, blockedBy: "#1" },
    ],
    stranded: [],
  });
  expect(p.fails(4, "cancel", "3", "--duplicate-of", "2").hint).toContain("--duplicate-of 1");
  expect(ids(p.json("done", "1").freed)).toEqual([3]);
});

test("several ids are all or nothing, in any order", () => {
  const p = projectWith(["epic", "other"]);
  p.ok("add", "child", "--parent", "1");
  p.ok("claim", "2", "--by", "codex");
  const before = p.ok("snapshot", "export");
  for (const command of ["done", "cancel", "release", "show"]) p.fails(3, command, "2", "99");
  p.fails(4, "release", "2", "3");
  p.fails(4, "done", "3", "2", "--by", "claude");
  p.fails(2, "update", "2", "3", "--after", "3");
  p.fails(2, "done", "");
  expect(p.ok("snapshot", "export")).toBe(before);
  expect(p.json("update", "1", "3", "--for", "ana")).toMatchObject({
    tasks: [
      { id: 1, assignee: "ana" },
      { id: 3, assignee: "ana" },
    ],
  });
  expect(p.json("show", "3", "1").tasks).toMatchObject([
    { id: 3, history: [{}, {}] },
    { id: 1, children: [{ id: 3 }] },
  ]);
  expect(p.ok("done", "1", "3")).toBe("Finished #1  epic\nFinished #3  child\n");
});

test("a snapshot is of version 2 once it holds what the first release would misread, and restores exactly", () => {
  const p = projectWith(["epic"]);
  expect(p.json("snapshot", "export").version).toBe(1);
  p.ok("add", "child", "--parent", "1");
  const snapshot = p.ok("snapshot", "export");
  expect(JSON.parse(snapshot).version).toBe(2);
  const copy = project();
  copy.sh("pigeon snapshot import --file -", snapshot);
  expect(copy.json("list")).toEqual(p.json("list"));
});

test("the whole loop works over MCP, where a claim never sends work back", async () => {
  const p = projectWith(["epic"]);
  const [lead, worker, other] = await Promise.all(["lead", "worker", "other"].map((name) => agent(p, name)));
  const intent = "why";
  await lead.call("createCard", { title: "t", description: "d", parent: 1, assignee: "worker", intent });
  expect((await worker.run("claimTask")).task).toMatchObject({ id: 2, description: "d" });
  await worker.call("moveCard", { cardId: 2, to: "review", intent });
  expect((await other.fails("moveCard", { cardId: 2, to: "In Progress", intent })).code).toBe("conflict");
  expect(ids((await lead.run("inbox")).review)).toEqual([2]);
  expect(
    (await lead.call("moveCard", { cardId: 2, from: "review", to: "claimed", intent })).task.claimedBy,
  ).toBe("worker");
  expect((await worker.run("inbox")).messages).toMatchObject([{ body: "Sent back #2: why" }]);
  expect(ids((await lead.run("cancelTasks", { ids: [1, 2] })).tasks)).toEqual([1, 2]);
  await lead.call("updateCard", { cardId: 2, parent: "", intent });
  expect((await lead.run("showTask", { cardId: 2 })).task).not.toHaveProperty("parent");
});

test.each([
  ["ready --json", "list --ready --json"],
  ["next --by ana", "claim --by ana"],
  ["delete 1", "cancel 1"],
  ["dep add 2 1", "update 2 --add-after 1"],
  ["delete --force 1 2 --by ana", "cancel 1 2 --by ana"],
  ["update 1 2 --status closed --note shipped", "done 1 2 --note shipped"],
  ["assign ana 2", "update 2 --for ana"],
  ["assign 2 ana", "update 2 --for ana"],
  ["list --status open", "list --status pending"],
  ["list --status=in_progress,blocked", "list --status claimed,blocked"],
  ["update 1 --status in_progress --by ana", "claim 1 --by ana"],
  ["add 'a b' --priority 1", "add 'a b' --priority high"],
  ["update 1 --assignee ana --priority P0", "update 1 --for ana --priority urgent"],
])("the guess `%s` is refused with the command to run, which works", (guess, meant) => {
  const p = projectWith(["a", "b"]);
  const { code, out, err } = p.sh(`pigeon ${guess}`);
  expect(code).toBe(2);
  expect(out + err).toContain(`Run \`pigeon ${meant}\``);
  expect(p.sh(`pigeon ${meant}`).code).toBe(0);
});
