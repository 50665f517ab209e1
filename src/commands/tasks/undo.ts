/** Puts a task back as it was before a move. The history keeps both. Neither is subject to required fields. */

import { and, eq, inArray, lt } from "drizzle-orm";
import type { Db } from "../../db/queries";
import { type Activity, events } from "../../db/schema/events";
import { PigeonError } from "../../errors";
import { required } from "../../input/fields";
import * as values from "../../input/values";
import { type EventKind, MOVE_NAMES, MOVES, reached, STATES, type Status, type Task } from "../../model";
import { selectActivity } from "../events/activity";
import type { Author } from "../events/record";
import { reopenOne } from "../messages/rows";
import { type Context, defineOperation } from "../operation";
import { type Moved, passOn } from "./apply-move";
import { changeTask, type TaskPatch } from "./change";
import { findTask, taskId } from "./rows";
import { noticesEndedBy, resolvePassing, tell } from "./tell";

export const undoMove = defineOperation({
  name: "undoMove",
  summary: "Put a task back as it was before its latest move, unless something has happened to it since",
  writes: true,
  input: { id: taskId, movedAt: required(values.words, "The time of that move"), by: values.by },
  run({ input, ...context }): Moved {
    const before = findTask({ ...context, id: input.id });
    const move =
      before.updatedAt === input.movedAt
        ? moveAt({ ...context, task: before, at: input.movedAt })
        : undefined;
    if (!move)
      throw new PigeonError(
        "conflict",
        `Task ${before.id} has changed since that move, so it cannot be undone.`,
      );
    const task = revert({ ...context, task: before, move, author: { by: input.by, intent: "undone" } });
    const trueAgain = noticesEndedBy({ ...context, task, move });
    resolvePassing({ ...context, task, by: input.by });
    for (const message of trueAgain) reopenOne({ ...context, message, by: input.by });
    // The owner may have been told of the move, and have stopped working.
    const owner = STATES[task.status].held ? task.claimedBy : null;
    const lead = `Undid the last move of #${task.id}, which is yours and back in ${task.status}`;
    tell({ ...context, task, notice: "updated", by: input.by, owner, lead });
    return { task, ...passOn({ ...context, before, task, author: input }) };
  },
});

export const undoClaim = defineOperation({
  name: "undoClaim",
  summary: "Put a task back as it was before a claim that its worker will never learn of",
  writes: true,
  input: { id: taskId, claimedAt: required(values.words, "The time of that claim") },
  run({ input, ...context }): Moved {
    const task = findTask({ ...context, id: input.id });
    const move = moveAt({ ...context, task, at: input.claimedAt });
    if (!move || task.status !== "claimed" || task.claimedAt !== move.at) return { task };
    return {
      task: revert({
        ...context,
        task,
        move,
        author: { by: move.by, intent: "the waiting worker had gone" },
      }),
    };
  },
});

const MOVE_EVENTS = MOVE_NAMES.map((move) => MOVES[move].event);

const EVENT_ON_RETURN: Record<Status, EventKind> = {
  pending: "released",
  claimed: "claimed",
  blocked: "blocked",
  review: "submitted",
  done: "done",
  cancelled: "cancelled",
};

function moveAt({ db, task, at }: { db: Db; task: Task; at: string }): Activity | undefined {
  const where = and(eq(events.taskId, task.id), inArray(events.kind, MOVE_EVENTS), eq(events.at, at));
  return selectActivity({ db, where })[0];
}

function revert({ move, ...options }: Context & { task: Task; move: Activity; author: Author }): Task {
  const { db, task } = options;
  const before: TaskPatch = Object.fromEntries(
    Object.entries(move.changes).map(([field, { from }]) => [field, from]),
  );
  const { status, claimedBy } = { ...task, ...before };
  const earlier = selectActivity({ db, where: and(eq(events.taskId, task.id), lt(events.at, move.at)) });
  const timeIn = (state: Status): string | undefined =>
    earlier.findLast(
      ({ changes }) => changes.status?.to === state || (state === "claimed" && changes.claimedBy?.to),
    )?.at;
  const sinceCleared = earlier.slice(
    earlier.findLastIndex(({ changes }) => changes.status?.to === "pending") + 1,
  );
  const patch = (at: string): TaskPatch => ({
    ...before,
    claimedAt: claimedBy === null ? null : (timeIn("claimed") ?? at),
    submittedAt: sinceCleared.findLast(({ kind }) => kind === MOVES.submit.event)?.at ?? null,
    ...{ blockedAt: null, doneAt: null, cancelledAt: null },
    ...reached(status, timeIn(status) ?? at),
  });
  const isReopening = !STATES[task.status].active && STATES[status].active;
  const kind = isReopening ? "reopened" : status === task.status ? "updated" : EVENT_ON_RETURN[status];
  return changeTask({ ...options, kind, patch });
}
