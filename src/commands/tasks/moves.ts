import { optional, required } from "../../input/fields";
import type { Ref } from "../../input/values";
import * as values from "../../input/values";
import type { MoveName } from "../../model";
import { type Context, defineOperation } from "../operation";
import { applyMove, checkOwner, type Moved, type MoveInput } from "./apply-move";
import { changeTask, type TaskPatch } from "./change";
import { findTask, taskId } from "./rows";

export const note = optional(values.note, "A new current note");
const force = values.takeOver;

export const releaseTask = defineOperation({
  name: "releaseTask",
  summary: "Return a claimed or blocked task to pending",
  writes: true,
  policy: "release",
  input: { id: taskId, note, force, ...values.author },
  run: (call) => moveById({ ...call, move: "release" }),
});

export const blockTask = defineOperation({
  name: "blockTask",
  summary: "Mark a task blocked, with the reason",
  writes: true,
  policy: "block",
  input: {
    id: taskId,
    note: required(values.body, "Why the work cannot go on"),
    blockedBy: optional(values.line, "Who or what it waits for"),
    force,
    ...values.author,
  },
  run: (call) => moveById({ ...call, move: "block" }),
});

export const finishTask = defineOperation({
  name: "finishTask",
  summary: "Mark a task done",
  writes: true,
  policy: "done",
  input: { id: taskId, note, force, ...values.author },
  run({ input, ...context }): Moved {
    const task = findTask({ ...context, id: input.id });
    if (task.status !== "done") return applyMove({ ...context, move: "done", task, input });
    // Finishing twice changes nothing, but a new note is never dropped.
    if (input.note === undefined || input.note === task.note) return { task, freed: [], alreadyDone: true };
    const overridden = checkOwner({ task, input });
    const patch = (): TaskPatch => ({ note: input.note });
    return { task: changeTask({ ...context, task, kind: "updated", author: input, patch }), ...overridden };
  },
});

export const reopenTask = defineOperation({
  name: "reopenTask",
  summary: "Return a done task to pending",
  writes: true,
  policy: "reopen",
  input: { id: taskId, note, ...values.author },
  run: (call) => moveById({ ...call, move: "reopen" }),
});

function moveById(options: Context & { move: MoveName; input: MoveInput & { id: Ref } }): Moved {
  return applyMove({ ...options, task: findTask({ ...options, id: options.input.id }) });
}
