import { and, sql } from "drizzle-orm";
import { isReady } from "../db/schema/tasks";
import { invalid, PigeonError } from "../errors";
import { optional, required } from "../input/fields";
import { choice, toggle } from "../input/types";
import * as values from "../input/values";
import { ACTIVE_STATUSES, type EventKind, idList, type Status, type Task } from "../model";
import { selectActivity } from "./history";
import { type Context, defineOperation } from "./operation";
import { updateDependents } from "./prerequisites";
import { type Author, changeTask, type TaskPatch } from "./record";
import { findTask, hasLabel, ordering, selectTasks, someTask, taskId } from "./task-rows";

/** `overrode` names the owner when the move went through on somebody else's claim. */
export interface Moved {
  task: Task;
  overrode?: string;
  /** From `done`: the tasks that were waiting only for this one. */
  freed?: Task[];
  alreadyDone?: true;
}

const author = { by: values.by, intent: values.intent };
export const note = optional(values.note, "A new current note");
const force = values.takeOver;
const UNBLOCKED = { blockedBy: null, blockedAt: null };
export const PENDING = {
  status: "pending",
  claimedBy: null,
  claimedAt: null,
  doneAt: null,
  ...UNBLOCKED,
} as const;

export const claimTask = defineOperation({
  name: "claimTask",
  summary: "Claim the oldest ready task, or one by id",
  writes: true,
  policy: "claim",
  input: {
    id: someTask,
    label: optional(values.labels, "Only a task with all of these labels"),
    order: optional(choice(["oldest", "priority"]), "priority takes the most urgent first (default oldest)"),
    force: optional(toggle, "Claim this id even though its prerequisites are unfinished"),
    note,
    ...author,
  },
  run({ input, ...context }): Moved {
    const { id, label, order } = input;
    if (id === undefined ? input.force : (label ?? order)) {
      throw invalid(
        input.force && id === undefined
          ? "--force needs a task id."
          : "--label and --order choose a task, so they take no id.",
        "See `pigeon claim --help`.",
      );
    }
    // The write lock is held from before this read, so no other process can take the same task.
    const task = id === undefined ? nextTask({ ...context, label, order }) : findTask({ ...context, id });
    const owned = task.claimedBy !== null && task.claimedBy !== input.by;
    expectStatus({ task, allowed: owned ? ["pending"] : ["pending", "blocked"], verb: "claim" });
    if (task.waitingFor.length > 0 && !input.force) {
      const message = `Cannot claim task ${task.id}: it waits for ${idList(task.waitingFor)}.`;
      throw new PigeonError("conflict", message, "Finish those first, or add --force.");
    }
    const patch = (at: string): TaskPatch => ({
      status: "claimed",
      claimedBy: input.by ?? null,
      claimedAt: at,
      note: input.note,
      ...UNBLOCKED,
    });
    return { task: changeTask({ ...context, task, kind: "claimed", author: input, patch }) };
  },
});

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

/** Not subject to required fields: the claim's worker is not there to give them. */
export const undoClaim = defineOperation({
  name: "undoClaim",
  summary: "Put a task back as it was before a claim that its worker will never learn of",
  writes: true,
  input: { id: taskId, claimedAt: required(values.body, "The time of that claim") },
  run({ input, ...context }): Moved {
    const task = findTask({ ...context, id: input.id });
    const [claim] = selectActivity({
      ...context,
      where: sql`taskId = ${task.id} and kind = 'claimed' and at = ${input.claimedAt}`,
    });
    if (!claim || task.status !== "claimed" || task.claimedAt !== claim.at) return { task };
    const before: TaskPatch = Object.fromEntries(
      Object.entries(claim.changes).map(([field, { from }]) => [field, from]),
    );
    const owned = ("claimedBy" in before ? before.claimedBy : task.claimedBy) !== null;
    const patch = (at: string): TaskPatch => ({
      ...before,
      claimedAt: owned ? at : null,
      blockedAt: before.status === "blocked" ? at : null,
    });
    const kind = before.status === "blocked" ? "blocked" : "released";
    return {
      task: changeTask({
        ...context,
        task,
        kind,
        author: { by: claim.by, intent: "the waiting worker had gone" },
        patch,
      }),
    };
  },
});

function nextTask(options: Context & { label?: string[]; order?: "oldest" | "priority" }): Task {
  const where = and(isReady, ...(options.label ?? []).map(hasLabel));
  const [task] = selectTasks({ ...options, where, orderBy: ordering(options.order), limit: 1 });
  if (task) return task;
  throw new PigeonError(
    "nothing_to_claim",
    `No task ${options.label?.length ? `labelled ${options.label} ` : ""}is ready to claim.`,
    "`pigeon list` shows the queue.",
  );
}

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

function expectStatus(options: { task: Task; allowed: readonly Status[]; verb: string }): void {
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
