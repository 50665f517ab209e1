import { expect, setDefaultTimeout, setSystemTime, test } from "bun:test";
import * as fc from "fast-check";
import { listChanges, markAnnounced } from "../src/commands/changes/changes";
import { linkCommits } from "../src/commands/commits/commits";
import { addDecision } from "../src/commands/decisions/decisions";
import { briefMe } from "../src/commands/handoffs/brief";
import { deleteHandoff, editHandoff, storeHandoff } from "../src/commands/handoffs/handoffs";
import {
  ackMessage,
  addMessage,
  reopenMessage,
  replyToMessage,
  resolveMessage,
} from "../src/commands/messages/messages";
import { findDrift } from "../src/commands/queue/derived";
import { cancelTask } from "../src/commands/tasks/cancel";
import { claimTask } from "../src/commands/tasks/claims";
import { addComment } from "../src/commands/tasks/comment";
import { addTask, updateTask } from "../src/commands/tasks/edit";
import { moveTask } from "../src/commands/tasks/move-to";
import { finishTask } from "../src/commands/tasks/moves";
import { planCard } from "../src/commands/tasks/plan";
import { showTask } from "../src/commands/tasks/show";
import { SpooledFile } from "../src/db/spool";
import { PRIORITIES, STATUSES } from "../src/model";
import { KINDS } from "../src/transfer/bundle";
import { merge } from "../src/transfer/merge/merge";
import { readSnapshot } from "../src/transfer/snapshot/read";
import { SHAPES } from "../src/transfer/snapshot/schemas";
import { writeSnapshot } from "../src/transfer/snapshot/write";
import { memoryQueue } from "./support/memory";
import { afterTest, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

const quiet = () => {};
const rows = (queue, query) => queue.connection.sqlite.prepare(query).all();
const exported = (queue) => writeSnapshot(queue.connection.db, quiet).content.text();
const mergeInto = ({ connection }, text, apply = true) =>
  merge({
    connection,
    bundle: readSnapshot(new SpooledFile([Buffer.from(text)]), new Date().toISOString(), quiet),
    apply,
    progress: quiet,
  });
const dump = (queue) =>
  [...KINDS, "task_counts"]
    .map((table) => rows(queue, `select * from ${table}`))
    .concat([rows(queue, "select * from links order by 1, 2")]);

function copyOf(queue) {
  const copy = memoryQueue();
  mergeInto(copy, exported(queue));
  return copy;
}

/** Everything in a queue, with uids in place of the ids that differ between copies. */
function content(queue) {
  const snapshot = JSON.parse(exported(queue));
  // Each queue notes for itself when a merge makes one of its tasks ready.
  snapshot.events = snapshot.events.filter(({ kind }) => kind !== "freed" && kind !== "held");
  const uid = (kind, id) => snapshot[kind].find((record) => record.id === id)?.uid;
  const references = {
    taskId: "tasks",
    messageId: "messages",
    replyTo: "messages",
    handoffId: "handoffs",
    decisionId: "decisions",
    supersedes: "decisions",
    parent: "tasks",
    duplicateOf: "tasks",
  };
  const portable = (key, value) => {
    if (key === "id" || key === "cursor") return undefined;
    if (key === "stepsDone" || key === "childrenOpen") return JSON.stringify(value);
    if (key in references && value?.to !== undefined)
      return [uid("tasks", value.from), uid("tasks", value.to)];
    if (key in references) return uid(references[key], value);
    return Array.isArray(value) && typeof value[0] === "number"
      ? value.map((id) => uid("tasks", id)).sort()
      : value;
  };
  return KINDS.map((kind) => snapshot[kind].map((record) => JSON.stringify(record, portable)).sort());
}

const id = fc.integer({ min: 1, max: 4 });
const by = fc.constantFrom("ana", "bob");
const text = fc.string({ unit: fc.constantFrom(...'ab"\\\n é🐦\x9b,'), minLength: 1, maxLength: 4 });
const step = (operation, fields, requiredKeys = Object.keys(fields)) =>
  fc.tuple(fc.constant(operation), fc.record(fields, { requiredKeys }));
const details = {
  title: text,
  note: text,
  labels: text,
  priority: fc.constantFrom(...PRIORITIES),
  after: fc.array(id, { maxLength: 2 }),
  description: text,
  parent: id,
  assignee: by,
};
const commit = id.chain((task) =>
  id.map((n) => [
    {
      hash: `${n}`.repeat(40),
      identity: `${n}`,
      author: "a",
      authoredAt: "2099-01-01T00:00:00.000Z",
      subject: "s",
      tasks: [task],
    },
  ]),
);
const steps = fc.array(
  fc.oneof(
    { weight: 3, arbitrary: step(addTask, details, ["title"]) },
    { weight: 4, arbitrary: step(updateTask, { id, ...details }, ["id"]) },
    {
      weight: 4,
      arbitrary: step(moveTask, {
        id,
        by,
        to: fc.constantFrom(...STATUSES),
        intent: text,
        force: fc.boolean(),
      }),
    },
    step(addComment, { id, text }),
    step(planCard, { id, steps: text, check: fc.constant(1) }, ["id", "steps"]),
    step(cancelTask, { id, duplicateOf: id }),
    step(addMessage, { body: text, by, to: by, task: id }, ["body", "by", "to"]),
    step(replyToMessage, { id, body: text }),
    step(ackMessage, { id, by }),
    step(resolveMessage, { id }),
    step(reopenMessage, { id }),
    step(markAnnounced, { ids: id, name: by }),
    step(storeHandoff, { summary: text, by, nextSteps: text }),
    step(editHandoff, { id, summary: text, findings: text }, ["id"]),
    step(deleteHandoff, { id }),
    step(addDecision, { text, task: id, supersedes: id }, ["text"]),
    step(linkCommits, { commits: commit }),
  ),
  { maxLength: 40, size: "max" },
);

/** The clock ticks once a step, so two copies that start at one time make ties as well as races. */
function play(queue, script, start = 0) {
  afterTest(() => void setSystemTime());
  script.forEach(([operation, input], tick) => {
    setSystemTime(Date.UTC(2026, 0, 1) + start + tick);
    queue.attempt(operation, input);
  });
  return queue;
}

test("export then import is the identity", async () => {
  const property = fc.property(steps, (script) => {
    const original = play(memoryQueue(), script);
    expect(dump(copyOf(original))).toEqual(dump(original));
  });
  await fc.assert(property, { seed: 7, numRuns: 150 });
});

test("diverged copies agree both ways; a preview tells the truth; a second or older merge changes nothing", async () => {
  const property = fc.property(steps, steps, steps, (shared, left, right) => {
    const a = play(memoryQueue(), shared);
    const older = exported(a);
    const b = play(copyOf(a), right, 1000);
    play(a, left, 1000);
    const [fromA, fromB] = [exported(a), exported(b)];
    const preview = mergeInto(a, fromB, false);
    expect(exported(a)).toBe(fromA);
    expect(mergeInto(a, fromB)).toEqual({ ...preview, applied: true });
    mergeInto(b, fromA);
    expect(content(a)).toEqual(content(b));
    mergeInto(a, exported(b));
    expect(content(a)).toEqual(content(b));
    const settled = dump(a);
    for (const again of [fromB, fromA, older, exported(b)]) mergeInto(a, again);
    expect(dump(a)).toEqual(settled);
    expect(dump(copyOf(a))).toEqual(settled);
  });
  await fc.assert(property, { seed: 8, numRuns: 200 });
});

test("snapshots carry every table and column that is not derived or short-lived", () => {
  const queue = memoryQueue();
  const exempt = /^(task_counts|links|search_.*|requests|sessions)$/;
  const tables = rows(queue, "select name from sqlite_master where type = 'table'").map(({ name }) => name);
  expect(tables.filter((name) => !exempt.test(name)).sort()).toEqual(KINDS.toSorted());
  for (const kind of KINDS) {
    const columns = rows(queue, `select name from pragma_table_info('${kind}')`).map(({ name }) => name);
    expect(Object.keys({ ...SHAPES[kind].needed, ...SHAPES[kind].optional })).toEqual(
      expect.arrayContaining(columns),
    );
  }
});

test("changes to different fields both survive; on one field the later wins and the other stays in history", () => {
  const a = play(memoryQueue(), [[addTask, { title: "start" }]]);
  const b = copyOf(a);
  play(a, [[updateTask, { id: 1, title: "earlier", priority: "high" }]], 10);
  play(b, [[updateTask, { id: 1, title: "later", note: "kept" }]], 20);
  play(a, [[moveTask, { id: 1, to: "done" }]], 30);
  expect(mergeInto(a, exported(b)).conflicts).toEqual([
    { id: 1, field: "title", kept: "incoming", local: "earlier", incoming: "later" },
  ]);
  const { task, history } = a.call(showTask, { id: 1 });
  expect(task).toMatchObject({ title: "later", priority: "high", note: "kept", status: "done" });
  expect(history.flatMap(({ changes }) => changes.title?.to ?? [])).toEqual(["start", "earlier", "later"]);
});

test("a cycle made of both sides' links is broken and reported", () => {
  const a = play(memoryQueue(), [
    [addTask, { title: "a" }],
    [addTask, { title: "b" }],
  ]);
  const b = play(copyOf(a), [[updateTask, { id: 2, after: [1] }]], 10);
  play(a, [[updateTask, { id: 1, after: [2] }]], 10);
  expect(mergeInto(a, exported(b)).skipped).toMatchObject([{ why: "it would close a cycle" }]);
  expect(rows(a, "select * from links")).toHaveLength(1);
});

test("records with no uid match by content, identical ones stay distinct, and a hand edit is applied", () => {
  const queue = memoryQueue();
  const { task } = queue.call(addTask, { title: "twin" });
  const short = JSON.stringify({
    version: 1,
    tasks: [{ title: "twin" }, { title: "twin" }],
    messages: [{ body: "@ana hi" }],
  });
  expect(mergeInto(queue, short)).toMatchObject({
    tasks: { added: 1, unchanged: 1 },
    messages: { added: 1 },
  });
  queue.call(moveTask, { id: 2, to: "done" });
  const before = dump(queue);
  mergeInto(queue, short);
  expect(dump(queue)).toEqual(before);

  const edited = JSON.parse(exported(queue));
  Object.assign(edited.tasks[0], {
    title: "by hand",
    updatedAt: new Date(Date.parse(task.updatedAt) + 5000).toISOString(),
  });
  mergeInto(queue, JSON.stringify(edited));
  expect(queue.call(showTask, { id: 1 }).task.title).toBe("by hand");
});

test("a short record leaves alone the fields that it omits", () => {
  const queue = memoryQueue();
  const { task } = queue.call(addTask, { title: "one", priority: "urgent", note: "n" });
  queue.call(moveTask, { id: 1, to: "done" });
  mergeInto(
    queue,
    JSON.stringify({ version: 1, tasks: [{ uid: task.uid, title: "renamed", updatedAt: "2099-01-01" }] }),
  );
  expect(queue.call(showTask, { id: 1 }).task).toMatchObject({
    title: "renamed",
    status: "done",
    priority: "urgent",
    note: "n",
  });
});

test.each(["aaa", "zzz"])(
  "the hand edit %s applies without a new time, and later undoes nothing",
  (title) => {
    const a = play(memoryQueue(), [[addTask, { title: "mmm" }]]);
    mergeInto(a, exported(a).replace('"title":"mmm"', `"title":"${title}"`));
    expect(a.call(showTask, { id: 1 }).task.title).toBe(title);
    const b = play(copyOf(a), [[updateTask, { id: 1, title: "newer" }]], 10);
    mergeInto(b, exported(play(a, [[addComment, { id: 1, text: "hi" }]], 20)));
    expect(b.call(showTask, { id: 1 }).task.title).toBe("newer");
  },
);

test("a merge that frees a task says so, and a merged handoff's brief includes what happened here", () => {
  const a = play(memoryQueue(), [[addTask, { title: "one" }]]);
  const b = play(
    copyOf(a),
    [
      [moveTask, { id: 1, to: "done" }],
      [storeHandoff, { summary: "s" }],
    ],
    10,
  );
  play(a, [[addTask, { title: "two", after: [1] }]], 20);
  mergeInto(a, exported(b));
  expect(a.call(listChanges, { since: 2, ready: true }).changes.at(-1)).toMatchObject({
    kind: "freed",
    taskId: 2,
  });
  expect(a.call(briefMe).changes.items).toContainEqual(expect.objectContaining({ kind: "added", taskId: 2 }));
});

/** Two copies of one task, each with its own steps, merged in both directions. */
function bothWays(left, right) {
  const a = play(memoryQueue(), [[addTask, { title: "t" }]]);
  const b = play(copyOf(a), right, 20);
  play(a, left, 10);
  const [fromA, fromB] = [exported(a), exported(b)];
  const [{ conflicts }] = [mergeInto(a, fromB), mergeInto(b, fromA)];
  expect(content(a)).toEqual(content(b));
  expect(mergeInto(a, fromB).conflicts).toEqual([]);
  return { conflicts, ...a.call(showTask, { id: 1 }) };
}

const move = (to, by) => [moveTask, { id: 1, to, by, intent: "i" }];

test.each([[[move("claimed", "bob")]], [[move("blocked")]], [[move("claimed", "bob"), move("pending")]]])(
  "a later move in a stale copy does not undo finished work, and is reported and noted (%#)",
  (stale) => {
    const { task, conflicts, history } = bothWays([move("claimed", "ana"), move("done", "ana")], stale);
    expect(task).toMatchObject({ status: "done", claimedBy: "ana" });
    expect(conflicts).toMatchObject([
      { field: "status", kept: "local", reason: "finished" },
      { field: "claimedBy", local: "ana" },
    ]);
    expect(history.map(({ text }) => text).join()).toContain('it stays "done"');
  },
);

test("a later reopen does undo finished work, and so the claim that follows it stands", () => {
  const { task } = bothWays([move("done")], [move("done"), move("pending"), move("claimed", "bob")]);
  expect(task).toMatchObject({ status: "claimed", claimedBy: "bob" });
});

test("an owner, a first note and a handoff's text that give way are all reported", () => {
  const steps = (by) => [move("claimed", by), [updateTask, { id: 1, note: by }]];
  expect(bothWays(steps("ana"), steps("bob")).conflicts).toEqual([
    { id: 1, field: "claimedBy", kept: "incoming", local: "ana", incoming: "bob" },
    { id: 1, field: "note", kept: "incoming", local: "ana", incoming: "bob" },
  ]);
  const a = play(memoryQueue(), [[storeHandoff, { summary: "s" }]]);
  const b = play(copyOf(a), [[editHandoff, { id: 1, summary: "later" }]], 20);
  play(a, [[editHandoff, { id: 1, summary: "earlier" }]], 10);
  expect(mergeInto(a, exported(b)).conflicts).toMatchObject([
    { kind: "handoffs", local: "earlier", kept: "incoming" },
  ]);
});

test("a text that was edited in the file and is not taken is reported, and kept in the history", () => {
  const a = play(memoryQueue(), [
    [addMessage, { body: "said" }],
    [addDecision, { text: "said" }],
    [storeHandoff, { summary: "said" }],
  ]);
  const edited = exported(a).replaceAll('"said"', '"retyped"');
  expect(mergeInto(a, edited).conflicts.map(({ kind }) => kind)).toEqual([
    "messages",
    "handoffs",
    "decisions",
  ]);
  expect(rows(a, "select * from events where text like '%retyped%'")).toHaveLength(3);
  expect(mergeInto(a, edited).events.added).toBe(0);
});

test("two queues that each hold half of a cycle through parents merge to the same queue, with none", () => {
  const halves = fc.array(
    fc.record({ id, parent: id, after: fc.array(id, { maxLength: 1 }) }, { requiredKeys: ["id"] }),
    { minLength: 2 },
  );
  const property = fc.property(halves, halves, (...edits) => {
    const a = memoryQueue();
    for (const title of "wxyz") a.call(addTask, { title });
    const b = copyOf(a);
    for (const [side, queue] of [a, b].entries())
      for (const edit of edits[side]) queue.attempt(updateTask, edit);
    const [fromA, fromB] = [exported(a), exported(b)];
    mergeInto(a, fromB);
    mergeInto(b, fromA);
    const links = (queue) => rows(queue, 'select id, parent, "after" from tasks');
    expect(links(a)).toEqual(links(b));
    expect(findDrift(a.connection).tasks).toEqual([]);
    // With no cycle, the work can be finished.
    for (const _ of "wxyz") a.call(finishTask, { id: a.call(claimTask).task.id });
  });
  fc.assert(property, { seed: 7, numRuns: 120 });
});

test("a claim made in a stale copy does not undo a cancellation, but finishing the work does", () => {
  const here = memoryQueue();
  for (const title of "ab") here.call(addTask, { title });
  const stale = copyOf(here);
  for (const task of [1, 2]) here.call(cancelTask, { id: task });
  Bun.sleepSync(5);
  stale.call(claimTask, { id: 1, by: "ana" });
  stale.call(finishTask, { id: 2 });
  expect(mergeInto(here, exported(stale)).conflicts).toContainEqual(
    expect.objectContaining({ id: 1, kept: "local", reason: "finished" }),
  );
  expect(rows(here, "select status from tasks order by id")).toEqual([
    { status: "cancelled" },
    { status: "done" },
  ]);
});
