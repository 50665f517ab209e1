import { PigeonError } from "../errors";
import { optional, required } from "../input/fields";
import * as values from "../input/values";
import { ACTIVE_STATUSES, type EventKind, type Status, type Task } from "../model";
import { type Context, defineOperation } from "./operation";
import { updateDependents } from "./prerequisites";
import { type Author, changeTask, type TaskPatch } from "./record";
import { findTask, taskId } from "./task-rows";

/** `overrode` names the owner when the move went through on somebody else's claim. */
export interface Moved {
  task: Task;
  overrode?: string;
  /** From `done`: the tasks that were waiting only for this one. */
  freed?: Task[];
  alreadyDone?: true;
}

export const author = { by: values.by, intent: values.intent };
export const note = optional(values.note, "A new current note");
const force = values.takeOver;
export const UNBLOCKED = { blockedBy: null, blockedAt: null };
export const PENDING = {
  status: "pending",
  claimedBy: null,
  claimedAt: null,
  doneAt: null,
  ...UNBLOCKED,
} as const;

export const releaseTask = defineOperation({
  name: "releaseTask",
  summary: "Return a claimed or blocked task to pending",
  writes: true,
  policy: "release",
  input: { id: taskId, note, force, ...author },
  run({ input, ...context }): Moved {
    const task = findTask({ ...context, id: input.id });
    expectStatus({ task, allowed: ["claimed", "blocked"], verb: "release" });
    return moveOwned({
      ...context,
      task,
      input,
      kind: "released",
      patch: () => ({ ...PENDING, note: input.note }),
    });
  },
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
    ...author,
  },
  run({ input, ...context }): Moved {
    const task = findTask({ ...context, id: input.id });
    expectStatus({ task, allowed: ACTIVE_STATUSES, verb: "block" });
    const patch = (at: string): TaskPatch => ({
      status: "blocked",
      note: input.note,
      blockedBy: input.blockedBy,
      blockedAt: task.blockedAt ?? at,
    });
    return moveOwned({ ...context, task, input, kind: "blocked", patch });
  },
});

export const finishTask = defineOperation({
  name: "finishTask",
  summary: "Mark a task done",
  writes: true,
  policy: "done",
  input: { id: taskId, note, force, ...author },
  run({ input, ...context }): Moved {
    const task = findTask({ ...context, id: input.id });
    if (task.status === "done") {
      // Finishing twice changes nothing, but a new note is never dropped.
      if (input.note === undefined || input.note === task.note) return { task, freed: [], alreadyDone: true };
      return moveOwned({ ...context, task, input, kind: "updated", patch: () => ({ note: input.note }) });
    }
    const patch = (at: string): TaskPatch => ({ status: "done", doneAt: at, note: input.note, ...UNBLOCKED });
    const moved = moveOwned({ ...context, task, input, kind: "done", patch });
    return { ...moved, freed: updateDependents({ ...context, task: moved.task, author: input }) };
  },
});

export const reopenTask = defineOperation({
  name: "reopenTask",
  summary: "Return a done task to pending",
  writes: true,
  policy: "reopen",
  input: { id: taskId, note, ...author },
  run({ input, ...context }): Moved {
    const task = findTask({ ...context, id: input.id });
    expectStatus({ task, allowed: ["done"], verb: "reopen" });
    const patch = (): TaskPatch => ({ ...PENDING, note: input.note });
    const reopened = changeTask({ ...context, task, kind: "reopened", author: input, patch });
    updateDependents({ ...context, task: reopened, author: input });
    return { task: reopened };
  },
});

/** A named caller cannot move somebody else's claim by accident, such as its successor's. */
function moveOwned(
  options: Context & {
    task: Task;
    input: Author & { force?: boolean };
    kind: EventKind;
    patch: (at: string) => TaskPatch;
  },
): Moved {
  const { task, input } = options;
  const owner = task.claimedBy === input.by ? null : task.claimedBy;
  if (owner && input.by && !input.force) {
    const message = `Task ${task.id} is ${owner}'s claim, not ${input.by}'s.`;
    throw new PigeonError("conflict", message, "Leave it to them, or add --force.");
  }
  const moved = changeTask({ ...options, author: input });
  return owner ? { task: moved, overrode: owner } : { task: moved };
}

export function expectStatus(options: { task: Task; allowed: readonly Status[]; verb: string }): void {
  const { task, allowed, verb } = options;
  if (allowed.includes(task.status)) return;
  const { id, status, claimedBy } = task;
  const owner = claimedBy ? ` ${status === "blocked" ? "and belongs to" : "by"} ${claimedBy}` : "";
  const held = `\`pigeon claim\` takes the next free task; \`pigeon release ${id}\` frees this one.`;
  const hints: Partial<Record<Status, string>> = {
    done: `\`pigeon reopen ${id}\` makes it pending again.`,
    ...(verb === "claim" && { claimed: held, blocked: held }),
  };
  throw new PigeonError(
    "conflict",
    `Cannot ${verb} task ${id}: it is ${verb === "claim" ? "already " : ""}${status}${owner}.`,
    hints[status] ?? `\`pigeon show ${id}\` shows its history.`,
  );
}
