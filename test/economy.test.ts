import { expect, setDefaultTimeout, test } from "bun:test";
import { statSync } from "node:fs";
import * as fc from "fast-check";
import { countCharacters } from "../scripts/bench/characters";
import { candidateIds } from "../src/commands/changes/candidates";
import { listChanges } from "../src/commands/changes/changes";
import { ackMessage, addMessage } from "../src/commands/messages/messages";
import { addTask, updateTask } from "../src/commands/tasks/edit";
import { moveTask } from "../src/commands/tasks/move-to";
import { UNSTYLED } from "../src/output/screen";
import { taskList } from "../src/output/tasks";
import { agent } from "./support/mcp";
import { memoryQueue } from "./support/memory";
import { ids, PIGEON, project, projectWith, range, TIMEOUT_MS } from "./support/project";
import { serving } from "./support/server";

setDefaultTimeout(TIMEOUT_MS);

function projectOf(tasks) {
  const p = project();
  p.ok("snapshot", "import", "--file", p.write("tasks.json", JSON.stringify({ version: 1, tasks })));
  return p;
}

test("the MCP loop, its largest reply, its list of tools and `show` keep to their budgets", async () => {
  const budgets = [1600, 12_000, 6000, 200];
  for (const count of Object.values(await countCharacters()))
    expect(count).toBeLessThanOrEqual(budgets.shift());
});

test("an MCP write says only what is new, and a claim all that is needed to start", async () => {
  const { call, run } = await agent(project(), "ana");
  const task = { title: "One", description: "what", labels: ["a"] };
  expect(await call("createCard", { ...task, intent: "i" })).toEqual({ task: { id: 1, status: "pending" } });
  await call("createCard", { title: "Two", note: "long", after: [1], intent: "i" });
  expect((await call("updateCard", { cardId: 2, addLabel: ["b"], intent: "i" })).task).toEqual({
    id: 2,
    status: "pending",
    waitingFor: [1],
    labels: ["b"],
  });
  expect(await run("claimTask", { note: "mine" })).toEqual({ task: { id: 1, status: "claimed", ...task } });
  expect(await call("addComment", { cardId: 1, text: "said" })).toEqual({
    task: { id: 1, status: "claimed" },
  });
  expect(await call("moveCard", { cardId: 1, to: "done", intent: "i" })).toEqual({
    task: { id: 1, status: "done" },
    freed: [{ id: 2, status: "pending", title: "Two", labels: ["b"] }],
  });
  await run("planCard", { cardId: 2, steps: ["a"], check: 1 });
  expect((await run("planCard", { cardId: 2, addStep: "b" })).task.plan).toEqual({
    steps: 2,
    stepsDone: [1],
  });
  await call("moveCard", { cardId: 2, to: "blocked", intent: "needs a key" });
  expect((await run("listTasks")).tasks).toMatchObject([{ note: "needs a key", progress: ["1/2 steps"] }]);
  expect(await run("listActivity", { since: 0, limit: 2 })).not.toHaveProperty("cursor");
  expect((await run("listTasks", { status: "review" })).tasks).toEqual([]);
  expect((await run("showTasks", { ids: [1, 2] })).tasks.map((shown) => shown.task.title)).toEqual([
    "One",
    "Two",
  ]);
});

test("no MCP reply passes 12,000 characters, and all that is cut can be read", async () => {
  const p = projectWith(["a"]);
  const ana = await agent(p, "ana");
  const run = async (tool, params) => {
    const reply = await ana.run(tool, params);
    expect(JSON.stringify(reply).length).toBeLessThanOrEqual(12_000);
    return reply;
  };
  const CUT = /\[\d+ more \w+: runTool readMore \{ref:'(\w+)'\}\]$/;
  const whole = async (value) => {
    const ref = CUT.exec(Array.isArray(value) ? value.at(-1) : value)?.[1];
    const isListCut = Array.isArray(value) && /^\[\d+ more items/.test(value.at(-1));
    if (typeof value === "string")
      return ref ? value.replace(CUT, "") + (await whole((await run("readMore", { ref })).text)) : value;
    const items = await Promise.all(value.slice(0, isListCut ? -1 : undefined).map(whole));
    return isListCut ? [...items, ...(await whole((await run("readMore", { ref })).items))] : items;
  };
  const note = '🐦"\u0001'.repeat(9000);
  const steps = range(60).map((n) => `${n}`.repeat(700));
  await run("updateCard", { cardId: 1, note, description: note, intent: "i" });
  await run("planCard", { cardId: 1, steps });
  for (const { task } of [await run("showTask", { cardId: 1 }), await run("claimTask")]) {
    expect(await whole(task.note)).toBe(note);
    expect(await whole(task.plan.steps)).toEqual(steps);
  }
  await run("addMessage", { body: note });
  expect(await whole((await run("listMessages")).messages[0].body)).toBe(note);
  for (const { name } of (await run("getTools")).categories) await run("getTools", { category: name });
});

test("show says each text once, and still has every earlier one", () => {
  const p = project();
  p.ok("add", "The title", "--description", "What it is", "--note", "First note", "--labels", "docs");
  p.ok("update", "1", "--note", "Second note");
  p.ok("plan", "1", "--step", "Only step");
  const shown = p.ok("show", "1");
  for (const text of ["The title", "What it is", "First note", "Second note", "docs", "Only step"])
    expect([text, shown.split(text).length - 1]).toEqual([text, 1]);
});

test("a piped table is not padded, and --columns alone selects JSON keys", () => {
  const p = projectWith(["short", "long ".repeat(20)]);
  p.ok("claim", "2", "--by", "ana");
  expect(p.ok("list", "--columns", "id,title,claimedBy,priority").split("\n")[1]).toBe(
    "#1  short  -  normal",
  );
  expect(p.json("list", "--columns", "id,claimedBy").tasks).toEqual([
    { id: 1, claimedBy: null },
    { id: 2, claimedBy: "ana" },
  ]);
  expect(p.json("monitor", "--once", "--columns", "id").tasks).toEqual([{ id: 1 }, { id: 2 }]);
  p.ok("config", "--columns", "id");
  expect(p.with({ PIGEON_COLUMNS: "title" }).json("list").tasks[0]).toHaveProperty("uid");
});

test("a list in pages is the same as one that is read whole, and is cut only for an agent", async () => {
  const p = projectOf(
    range(2601).map((n) => ({
      title: `t${n}`,
      priority: n % 7 ? "low" : "high",
      ...(n === 2590 && { assignee: "late" }),
    })),
  );
  const { tasks } = p.json("monitor", "--once", "--all", "--hide-messages");
  expect(p.json("list").tasks).toEqual(tasks);
  const layout = {
    columns: ["id", "status", "title", "url", "claimedBy", "updatedAt"],
    output: "auto",
    isDefault: true,
  };
  for (const width of [50, 90, Number.POSITIVE_INFINITY])
    expect(p.with({ COLUMNS: `${width}` }).ok("list")).toBe(
      `${taskList(tasks, layout, { ...UNSTYLED, width }).join("\n")}\n`,
    );
  const page = p.json("list", "--order", "priority", "--limit", "2550", "--offset", "0");
  expect([page.tasks.length, page.more, ...ids(page.tasks).slice(0, 3)]).toEqual([2550, true, 7, 14, 21]);
  expect(ids(p.json("log", "--limit", "2550").events)).toEqual(range(2601).slice(-2550));

  const codex = p.with({ CODEX_THREAD_ID: "t" });
  const [list, log] = [codex.run("list"), codex.run("log", "--since", "0")];
  expect([list.out.trim().split("\n").length, list.err]).toEqual([
    101,
    expect.stringContaining("first 100 of 2601"),
  ]);
  expect([log.out.includes("t2601"), log.err]).toEqual([true, expect.stringContaining("--limit 2601")]);
  expect(codex.ok("list", "--limit", "2601")).toBe(p.ok("list"));
  expect(codex.json("list").tasks).toHaveLength(2601);
});

test("a reader that has stopped keeps no write in the log", async () => {
  const p = projectOf(range(2000).map((n) => ({ title: `t${n}`, note: "x".repeat(500) })));
  for (const command of ["list --json", "log --since 0 --json", "snapshot export"]) {
    const reader = Bun.spawn(
      ["bash", "-c", `exec 3<&0; ${PIGEON.join(" ")} ${command} | (head -c 1; cat <&3)`],
      { cwd: p.cwd, env: p.env, stdin: "pipe" },
    );
    await reader.stdout.getReader().read();
    p.ok("add", "meanwhile");
    expect([reader.exitCode, statSync(`${p.db}-wal`).size]).toEqual([null, 0]);
    await reader.stdin.end();
    await reader.exited;
  }
});

test("skipping through a backlog passes over no change that is in view, and over most that are not", () => {
  const id = fc.integer({ min: 1, max: 4 });
  const name = fc.constantFrom("ana", "bob");
  const details = {
    labels: fc.constantFrom("", "a", "a,b"),
    priority: fc.constantFrom("low", "high"),
    assignee: fc.constantFrom("", "ana"),
    after: id,
    parent: id,
  };
  const step = fc.oneof(
    fc.tuple(fc.constant(updateTask), fc.record({ id, ...details }, { requiredKeys: ["id"] })),
    fc.tuple(
      fc.constant(moveTask),
      fc.record({ id, by: name, to: fc.constantFrom("claimed", "done", "pending") }),
    ),
    fc.tuple(
      fc.constant(addMessage),
      fc.record({ body: fc.constantFrom("@ana hi", "hi"), by: name, task: id }),
    ),
    fc.tuple(fc.constant(ackMessage), fc.record({ id, by: name })),
  );
  const view = fc
    .record(
      {
        label: fc.constantFrom(["a"], ["a", "b"]),
        status: fc.constantFrom(["claimed"], ["done"]),
        claimedBy: name,
        assignee: name,
        mine: fc.constant(true),
        ready: fc.constant(true),
        parent: id,
        priority: fc.constant(["high"]),
        messages: fc.constantFrom("unread", "mentions"),
        task: id,
      },
      { requiredKeys: [] },
    )
    .map((all) => ({ ...Object.fromEntries(Object.entries(all).slice(0, 2)), by: "ana" }));
  let [all, passedOver] = [0, 0];
  const property = fc.property(
    fc.array(step, { minLength: 10, maxLength: 25 }),
    fc.array(view, { minLength: 8 }),
    fc.nat(6),
    (steps, views, since) => {
      const { call, attempt, connection } = memoryQueue();
      for (const n of range(6)) call(addTask, { title: `t${n}` });
      for (const [operation, input] of steps) attempt(operation, input);
      for (const one of views) {
        const { changes, cursor } = call(listChanges, { ...one, since });
        const context = { db: connection.db, now: "", project: {}, caller: {} };
        const candidates = candidateIds({ ...context, view: one, taskId: one.task, after: since });
        expect(candidates).toEqual(expect.arrayContaining(ids(changes).filter((event) => event > since)));
        [all, passedOver] = [
          all + cursor - since - changes.length,
          passedOver + cursor - since - candidates.length,
        ];
      }
      connection.close();
    },
  );
  fc.assert(property, { seed: 18, numRuns: 40 });
  expect(passedOver).toBeGreaterThan(all / 2);
});

test("wait finds the one change in a long backlog, though it was undone", () => {
  const p = projectOf(range(1500).map((n) => ({ title: `t${n}` })));
  p.ok("update", "900", "--labels", "rare");
  p.ok("update", "900", "--labels", "");
  const { changes, cursor } = p.json("wait", "--since", "0", "--label", "rare");
  expect([changes.map(({ taskId }) => taskId), cursor]).toEqual([[900, 900], 1502]);
});

test("writes made here and through a server all land while an import runs", async () => {
  const host = projectWith(["first"]);
  const { client } = await serving(host);
  const file = host.write(
    "many.json",
    JSON.stringify({ version: 1, tasks: range(8000).map((n) => ({ title: `t${n}` })) }),
  );
  const importing = host.start("snapshot", "import", "--file", file);
  const write = async (p) => {
    let count = 0;
    for (; importing.child.exitCode === null; count++)
      expect((await p.start("add", "meanwhile").ended).code).toBe(0);
    return count;
  };
  const [here, there] = await Promise.all([write(host), write(client)]);
  expect(host.json("status").counts.pending).toBe(8001 + here + there);
});

test("a page of long entries shrinks, and keeps the newest", async () => {
  const { call, run } = await agent(project(), "ana");
  await call("createCard", { title: "a", description: "d".repeat(3000), intent: "i" });
  for (const n of range(20)) await call("addComment", { cardId: 1, text: `${n} ${"c".repeat(620)}` });
  const { task, history, nextOffset } = await run("showTask", { cardId: 1 });
  expect([task.description.length, history.at(-1).text.slice(0, 3), nextOffset]).toEqual([
    3000,
    "20 ",
    history.length,
  ]);
});
