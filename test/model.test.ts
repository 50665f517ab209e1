import { expect, setDefaultTimeout, test } from "bun:test";
import * as fc from "fast-check";
import { queueStatus } from "../src/commands/queue/status";
import { claimTask } from "../src/commands/tasks/claims";
import { addTask, updateTask } from "../src/commands/tasks/edit";
import { listTasks } from "../src/commands/tasks/list";
import { blockTask, finishTask, releaseTask, reopenTask } from "../src/commands/tasks/moves";
import { PRIORITIES, STATUSES } from "../src/model";
import { memoryQueue } from "./support/memory";
import { ascending, ids, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

/** The queue as the manual describes it: an array of tasks, and for each move the refusal or nothing. */
function simpleQueue() {
  const tasks = [];
  const waits = (task) => task.after.filter((id) => tasks[id - 1].status !== "done");
  const ready = () => tasks.filter((task) => task.status === "pending" && waits(task).length === 0);
  const leadsTo = (id, goal) => id === goal || tasks[id - 1].after.some((next) => leadsTo(next, goal));
  const set = (task, fields) => void Object.assign(task, fields);
  const move = (from, fields) => (task, input) => {
    const foreign = task.claimedBy && input.by && task.claimedBy !== input.by && !input.force;
    return from.includes(task.status) && !foreign ? set(task, fields) : "conflict";
  };
  const moves = {
    addTask: (_, { priority, after }) =>
      void tasks.push({
        id: tasks.length + 1,
        status: "pending",
        claimedBy: null,
        priority,
        after: ascending(after),
      }),
    updateTask: (task, { after }) =>
      after.some((id) => leadsTo(id, task.id)) ? "invalid_input" : set(task, { after: ascending(after) }),
    claimTask(task, { by = null, order, force }) {
      const rank = ({ priority }) => (order === "priority" ? -PRIORITIES.indexOf(priority) : 0);
      const chosen = task ?? ready().toSorted((a, b) => rank(a) - rank(b))[0];
      if (!chosen) return "nothing_to_claim";
      const open =
        chosen.status === "pending" || (chosen.status === "blocked" && [null, by].includes(chosen.claimedBy));
      return open && (force || waits(chosen).length === 0)
        ? set(chosen, { status: "claimed", claimedBy: by })
        : "conflict";
    },
    releaseTask: move(["claimed", "blocked"], { status: "pending", claimedBy: null }),
    blockTask: move(["pending", "claimed", "blocked"], { status: "blocked" }),
    finishTask: (task, input) =>
      task.status === "done" ? undefined : move(STATUSES, { status: "done" })(task, input),
    reopenTask: (task) => move(["done"], { status: "pending", claimedBy: null })(task, {}),
  };
  const apply = (name, input) =>
    [input.id ?? [], input.after ?? []].flat().some((id) => id > tasks.length)
      ? "not_found"
      : moves[name](tasks[input.id - 1], input);
  return { tasks, waits, ready, apply };
}

const id = fc.integer({ min: 1, max: 6 });
const by = fc.constantFrom("ana", "bob", undefined);
const force = fc.boolean();
const after = fc.uniqueArray(id, { maxLength: 2 });
const step = (operation, fields) => fc.tuple(fc.constant(operation), fc.record(fields));
const anyStep = fc.oneof(
  {
    weight: 3,
    arbitrary: step(addTask, { title: fc.constant("t"), priority: fc.constantFrom(...PRIORITIES), after }),
  },
  step(updateTask, { id, after }),
  step(claimTask, { by, order: fc.constantFrom("oldest", "priority") }),
  step(claimTask, { id, by, force }),
  step(releaseTask, { id, by, force }),
  step(blockTask, { id, by, force, note: fc.constant("n") }),
  step(finishTask, { id, by, force }),
  step(reopenTask, { id }),
);

test("random operations leave the queue as a simple model predicts", async () => {
  const property = fc.property(fc.array(anyStep, { maxLength: 80, size: "max" }), (steps) => {
    const real = memoryQueue();
    const model = simpleQueue();
    for (const [operation, input] of steps) {
      const readyBefore = ids(model.ready());
      const result = real.attempt(operation, input);
      expect(typeof result === "string" ? result : undefined).toBe(model.apply(operation.name, input));
      expect(real.call(listTasks, { all: true }).tasks).toMatchObject(
        model.tasks.map((task) => ({ ...task, waitingFor: model.waits(task) })),
      );
      expect(ids(real.call(listTasks, { ready: true }).tasks)).toEqual(ids(model.ready()));
      if (result.freed)
        expect(ids(result.freed)).toEqual(ids(model.ready()).filter((id) => !readyBefore.includes(id)));
    }
    const counts = STATUSES.map((status) => [
      status,
      model.tasks.filter((task) => task.status === status).length,
    ]);
    expect(real.call(queueStatus).counts).toEqual(Object.fromEntries(counts));
    real.connection.close();
  });
  await fc.assert(property, { seed: 2, numRuns: 150 });
});
