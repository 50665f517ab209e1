import { expect, setDefaultTimeout, test } from "bun:test";
import * as fc from "fast-check";
import { findDrift } from "../src/commands/queue/derived";
import { queueStatus } from "../src/commands/queue/status";
import { cancelTask } from "../src/commands/tasks/cancel";
import { claimTask } from "../src/commands/tasks/claims";
import { addTask, updateTask } from "../src/commands/tasks/edit";
import { listTasks } from "../src/commands/tasks/list";
import { blockTask, finishTask, releaseTask, reopenTask, submitTask } from "../src/commands/tasks/moves";
import { PRIORITIES, STATUSES } from "../src/model";
import { memoryQueue } from "./support/memory";
import { ascending, ids, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

/** The queue as the manual describes it: an array of tasks, and for each move the refusal or nothing. */
function simpleQueue() {
  let tasks = [];
  const isOpen = (task) => task.status !== "done" && task.status !== "cancelled";
  const line = (task) => (task ? [task, ...line(tasks[task.parent - 1])] : []);
  const children = (task) => tasks.filter(({ parent }) => parent === task.id);
  const waits = (task, isDone = (id) => tasks[id - 1].status === "done") =>
    ascending([...new Set(line(task).flatMap(({ after }) => after))].filter((id) => !isDone(id)));
  const isFree = (task) => waits(task).length === 0 && !children(task).some(isOpen);
  const ready = () => tasks.filter((task) => task.status === "pending" && isFree(task));

  /** Whether some task could never be finished, were all of them still to do. */
  const isDeadlocked = () => {
    const climb = (task, height) =>
      task && (height > tasks.length || climb(tasks[task.parent - 1], height + 1));
    if (tasks.some((task) => climb(task, 0))) return true;
    const done = new Set();
    const canFinish = (task) =>
      waits(task, (id) => done.has(id)).length === 0 && children(task).every(({ id }) => done.has(id));
    for (const _ of tasks) for (const task of tasks.filter(canFinish)) done.add(task.id);
    return done.size < tasks.length;
  };

  const set = (task, fields) => void Object.assign(task, fields);
  const move = (from, fields) => (task, input) => {
    const foreign = task.claimedBy && input.by && task.claimedBy !== input.by && !input.force;
    return from.includes(task.status) && !foreign ? set(task, fields) : "conflict";
  };
  const moves = {
    addTask: (_, { priority, after, parent, assignee }) =>
      void tasks.push({
        id: tasks.length + 1,
        status: "pending",
        claimedBy: null,
        priority,
        after: ascending(after),
        parent,
        assignee,
      }),
    updateTask: (task, { id: _, after = task.after, ...rest }) =>
      set(task, { after: ascending(after), ...rest }),
    claimTask(task, { by = null, order, force }) {
      const rank = ({ priority, assignee }) =>
        (assignee ? -10 : 0) - (order === "priority" ? PRIORITIES.indexOf(priority) : 0);
      const isOffered = ({ assignee }) => [null, by].includes(assignee);
      const chosen =
        task ??
        ready()
          .filter(isOffered)
          .toSorted((a, b) => rank(a) - rank(b))[0];
      if (!chosen) return "nothing_to_claim";
      const open =
        chosen.status === "pending" || (chosen.status === "blocked" && [null, by].includes(chosen.claimedBy));
      return open && (force || (isFree(chosen) && (isOffered(chosen) || chosen.claimedBy)))
        ? set(chosen, { status: "claimed", claimedBy: by })
        : "conflict";
    },
    releaseTask: move(["claimed", "blocked", "review"], { status: "pending", claimedBy: null }),
    blockTask: move(["pending", "claimed", "blocked"], { status: "blocked" }),
    submitTask: move(["claimed", "blocked"], { status: "review" }),
    finishTask(task, input) {
      if (task.status === "done") return undefined;
      if (children(task).some(isOpen) && !input.force) return "conflict";
      return move(["pending", "claimed", "blocked", "review"], { status: "done" })(
        task,
        task.status === "review" ? {} : input,
      );
    },
    cancelTask(task, { duplicateOf }) {
      if (duplicateOf === task.id) return "invalid_input";
      if (task.status === "done" || tasks[duplicateOf - 1]?.status === "cancelled") return "conflict";
      for (const other of duplicateOf
        ? tasks.filter((other) => isOpen(other) && other.after.includes(task.id))
        : []) {
        const after = new Set(
          [...other.after, duplicateOf].filter((id) => id !== task.id && id !== other.id),
        );
        other.after = ascending([...after]);
      }
      return set(task, { status: "cancelled" });
    },
    reopenTask: (task) =>
      task.status === "review"
        ? set(task, { status: "claimed" })
        : move(["done", "cancelled"], { status: "pending", claimedBy: null })(task, {}),
  };
  const apply = (name, input) => {
    if ([input.id, input.after, input.parent, input.duplicateOf].flat().some((id) => id > tasks.length))
      return "not_found";
    const before = structuredClone(tasks);
    const refusal = moves[name](tasks[input.id - 1], input);
    if (!isDeadlocked()) return refusal;
    tasks = before;
    return "invalid_input";
  };
  const stored = () =>
    tasks.map((task) => ({
      ...task,
      waitingFor: waits(task),
      childrenOpen: children(task).filter(isOpen).length,
      childrenDone: children(task).filter(({ status }) => status === "done").length,
    }));
  return { stored, ready, apply };
}

const id = fc.integer({ min: 1, max: 7 });
const by = fc.constantFrom("ana", "bob", undefined);
const force = fc.boolean();
const after = fc.uniqueArray(id, { maxLength: 2 });
const parent = fc.option(id, { freq: 3 });
const assignee = fc.constantFrom("ana", null, null, null);
const step = (operation, fields) => fc.tuple(fc.constant(operation), fc.record(fields));
const anyStep = fc.oneof(
  {
    weight: 4,
    arbitrary: step(addTask, {
      title: fc.constant("t"),
      priority: fc.constantFrom(...PRIORITIES),
      after: fc.oneof(fc.constant([]), after),
      parent,
      assignee,
    }),
  },
  step(updateTask, { id, after }),
  step(updateTask, { id, parent }),
  step(updateTask, { id, parent, after, assignee }),
  step(claimTask, { by, order: fc.constantFrom("oldest", "priority") }),
  step(claimTask, { id, by, force }),
  step(releaseTask, { id, by, force }),
  step(blockTask, { id, by, force, note: fc.constant("n") }),
  step(submitTask, { id, by, force }),
  { weight: 2, arbitrary: step(finishTask, { id, by, force }) },
  step(cancelTask, { id, by, duplicateOf: fc.option(id, { nil: undefined, freq: 2 }) }),
  { weight: 2, arbitrary: step(reopenTask, { id }) },
);

test("random moves, parents and prerequisites leave the queue and its readiness as a simple model predicts", () => {
  const property = fc.property(fc.array(anyStep, { maxLength: 120, size: "max" }), (steps) => {
    const real = memoryQueue();
    const model = simpleQueue();
    for (const [operation, input] of steps) {
      const readyBefore = ids(model.ready());
      const result = real.attempt(operation, input);
      expect(typeof result === "string" ? result : undefined).toBe(model.apply(operation.name, input));
      expect(real.call(listTasks, { all: true }).tasks).toMatchObject(model.stored());
      expect(ids(real.call(listTasks, { ready: true }).tasks)).toEqual(ids(model.ready()));
      if (result.freed)
        expect(ids(result.freed)).toEqual(ids(model.ready()).filter((id) => !readyBefore.includes(id)));
    }
    const counts = STATUSES.map((status) => [
      status,
      model.stored().filter((task) => task.status === status).length,
    ]);
    expect(real.call(queueStatus).counts).toEqual(Object.fromEntries(counts));
    expect(findDrift(real.connection)).toEqual({ counts: [], tasks: [] });
    real.connection.close();
  });
  fc.assert(property, { seed: 2, numRuns: 100 });
});
