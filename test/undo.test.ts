import { afterEach, expect, setSystemTime, test } from "bun:test";
import { inbox } from "../src/commands/inbox/inbox";
import { listMessages } from "../src/commands/messages/messages";
import { claimTask } from "../src/commands/tasks/claims";
import { addTask } from "../src/commands/tasks/edit";
import { moveTask } from "../src/commands/tasks/move-to";
import { undoMove } from "../src/commands/tasks/undo";
import { memoryQueue } from "./support/memory";

afterEach(() => setSystemTime());

test("undoing any move of a long life restores the task, times and all", () => {
  const to = (status) => [moveTask, { to: status, note: status, by: "lead", force: true }];
  const life = [
    [claimTask, { by: "codex" }],
    [claimTask, { by: "claude", takeOver: true }],
    to("blocked"),
    to("review"),
    to("done"),
    to("pending"),
    to("cancelled"),
  ];
  for (let length = 1; length <= life.length; length++) {
    const queue = memoryQueue();
    const states = [queue.call(addTask, { title: "a" }).task];
    for (const [operation, input] of life.slice(0, length)) {
      setSystemTime(Date.now() + 1000);
      states.push(queue.call(operation, { ...input, id: 1 }).task);
    }
    const { task } = queue.call(undoMove, { id: 1, movedAt: states.at(-1).updatedAt });
    expect(task).toEqual({ ...states.at(-2), updatedAt: task.updatedAt });
  }
});

test("an owner who was told to go on is told otherwise when the blocker is undone or reopened", () => {
  for (const isUndone of [true, false]) {
    const queue = memoryQueue();
    for (const title of ["a", "b"]) queue.call(addTask, { title });
    queue.call(claimTask, { id: 2, by: "codex" });
    queue.call(moveTask, { id: 2, to: "blocked", blockedBy: "#1", note: "needs a", by: "codex" });
    const movedAt = queue.call(moveTask, { id: 1, to: "done", by: "lead" }).task.updatedAt;
    if (isUndone) queue.call(undoMove, { id: 1, movedAt, by: "lead" });
    else queue.call(moveTask, { id: 1, to: "pending", by: "lead" });
    expect(queue.call(listMessages, {}).messages).toMatchObject([
      { body: "#1 is pending, and #2 is blocked by #1", mentions: ["codex"] },
    ]);
  }
});

test("a question counts once in the inbox, and is open again when its task's release is undone", () => {
  const queue = memoryQueue();
  queue.call(addTask, { title: "a" });
  queue.call(moveTask, { id: 1, to: "blocked", note: "@lead which one?", by: "codex" });
  const waiting = () => queue.call(inbox, { by: "lead" });
  expect(waiting()).toMatchObject({ total: 1, blocked: [{ id: 1 }], messages: [{ id: 1 }] });
  expect(queue.call(inbox, { by: "lead", offset: 1 }).total).toBe(1);
  setSystemTime(Date.now() + 1000);
  const movedAt = queue.call(moveTask, { id: 1, to: "pending", by: "lead" }).task.updatedAt;
  expect(waiting().messages).toEqual([]);
  queue.call(undoMove, { id: 1, movedAt, by: "lead" });
  expect(waiting()).toMatchObject({ total: 1, messages: [{ id: 1 }] });
});
