import { and, desc, eq } from "drizzle-orm";
import type { Db } from "../../db/queries";
import { events } from "../../db/schema/events";
import { optional, required, toggle } from "../../input/fields";
import * as values from "../../input/values";
import { moveBetween } from "../../model";
import { selectActivity } from "../events/activity";
import { defineOperation } from "../operation";
import { applyMove, checkOwner, type Moved } from "./apply-move";
import { changeTask, type TaskPatch } from "./change";
import { findTask, taskId } from "./rows";

export const note = optional(values.note, "A new current note");
const force = optional(toggle, "Go ahead even if the claim is somebody else's");

export const releaseTask = defineOperation({
  name: "releaseTask",
  summary: "Return a claimed, blocked or submitted task to pending",
  writes: true,
  policy: "release",
  input: { id: taskId, note, force, ...values.author },
  run: (call) => applyMove({ ...call, move: "release", task: findTask({ ...call, id: call.input.id }) }),
});

export const blockTask = defineOperation({
  name: "blockTask",
  summary: "Mark a task blocked, with the reason",
  writes: true,
  policy: "block",
  input: {
    id: taskId,
    note: required(values.body, "Why the work cannot go on; @name tells somebody"),
    blockedBy: optional(values.line, "Who or what it waits for, such as a name or a task's number"),
    force,
    ...values.author,
  },
  run({ input, ...context }): Moved {
    const task = findTask({ ...context, id: input.id });
    // A blocker that is over cannot be the new reason.
    return applyMove({
      ...context,
      move: "block",
      task,
      input: { ...(task.canGoOn && { blockedBy: null }), ...input },
    });
  },
});

export const submitTask = defineOperation({
  name: "submitTask",
  summary: "Hand in a claimed task for review",
  writes: true,
  policy: "submit",
  input: {
    id: taskId,
    note: { ...note, about: "What the reviewer should know; @name tells somebody" },
    force,
    ...values.author,
  },
  run({ input, ...context }): Moved {
    const task = findTask({ ...context, id: input.id });
    // The reason that it came back must not pass for its owner's report.
    const isStale = task.submittedAt !== null && task.note === reasonSentBack({ ...context, id: task.id });
    return applyMove({
      ...context,
      move: "submit",
      task,
      input: { ...(isStale && { note: null }), ...input },
    });
  },
});

export const finishTask = defineOperation({
  name: "finishTask",
  summary: "Mark a task done, or accept one that is in review",
  writes: true,
  policy: "done",
  input: {
    id: taskId,
    note,
    force: { ...force, about: `${force.about}, or it has open children` },
    ...values.author,
  },
  run({ input, ...context }): Moved {
    const task = findTask({ ...context, id: input.id });
    if (task.status !== "done")
      return applyMove({ ...context, move: moveBetween(task.status, "done"), task, input });
    // Finishing twice changes nothing, but a new note is never dropped.
    if (input.note === undefined || input.note === task.note) return { task, freed: [], alreadyDone: true };
    const overridden = checkOwner({ ...context, task, input });
    const patch = (): TaskPatch => ({ note: input.note });
    return { task: changeTask({ ...context, task, kind: "updated", author: input, patch }), ...overridden };
  },
});

export const reopenTask = defineOperation({
  name: "reopenTask",
  summary: "Send a task in review back to its owner, or return a closed one to pending",
  writes: true,
  policy: "reopen",
  input: { id: taskId, note, ...values.author },
  run(call): Moved {
    const task = findTask({ ...call, id: call.input.id });
    return applyMove({ ...call, move: task.status === "review" ? "sendBack" : "reopen", task });
  },
});

export function reasonSentBack({ db, id }: { db: Db; id: number }): string | null {
  const where = and(eq(events.taskId, id), eq(events.kind, "sent-back"));
  const [event] = selectActivity({ db, where, orderBy: desc(events.at), limit: 1 });
  return (event?.changes.note?.to as string | undefined) ?? event?.intent ?? null;
}
