import { insertRows, updateRow } from "../db/rows";
import { events } from "../db/schema/events";
import { tasks } from "../db/schema/tasks";
import { newUid } from "../db/uid";
import type { Changes, Task } from "../model";
import type { Context } from "./operation";

export interface Author {
  by?: string | null;
  intent?: string | null;
}

export type TaskPatch = Partial<Omit<Task, "id" | "uid" | "createdAt" | "updatedAt" | "stale">>;

type EventRow = typeof events.$inferSelect;

export type EventFields = Partial<Omit<EventRow, "id" | "uid" | "changes"> & { changes: Changes }> &
  Pick<EventRow, "at" | "kind">;

type NewEvent = Omit<typeof events.$inferInsert, "id" | "uid" | "at" | "by" | "intent" | "changes">;

const TASK_TIMES = ["claimedAt", "blockedAt", "doneAt"];

export function recordEvent(options: Context & NewEvent & { author: Author; changes?: Changes }): void {
  const { db, now, author } = options;
  insertRows(db, events, [
    eventRow({ ...options, uid: newUid(), at: now, by: author.by, intent: author.intent }),
  ]);
}

/** The stored form of an event, less the id that it gets when appended. */
export function eventRow(fields: EventFields & { uid: string }): Omit<EventRow, "id"> {
  return {
    uid: fields.uid,
    at: fields.at,
    kind: fields.kind,
    by: fields.by ?? null,
    intent: fields.intent ?? null,
    taskId: fields.taskId ?? null,
    messageId: fields.messageId ?? null,
    handoffId: fields.handoffId ?? null,
    decisionId: fields.decisionId ?? null,
    text: fields.text ?? null,
    changes: JSON.stringify(fields.changes ?? {}),
  };
}

/** Applies a patch and records it. `patch` gets the time of the change, for fields such as `doneAt`. */
export function changeTask(
  options: Context &
    NewEvent & {
      task: Task;
      author: Author;
      patch: (at: string) => TaskPatch;
    },
): Task {
  const { db, task } = options;
  const now = laterThan({ previous: task.updatedAt, now: options.now });
  const patch = withoutUndefined(options.patch(now));
  updateRow(db, tasks, task.id, { ...patch, labels: patch.labels?.join(","), updatedAt: now });
  recordEvent({ ...options, now, taskId: task.id, changes: diff({ before: task, after: patch }) });
  return { ...task, ...patch, updatedAt: now, stale: false };
}

/** The fields that differ. A task's timestamps are left out: the event's own time gives them. */
export function diff(options: { before: object; after: object }): Changes {
  const before = options.before as Record<string, unknown>;
  const changes: Changes = {};
  for (const [field, to] of Object.entries(options.after)) {
    const from = before[field] ?? null;
    if (to === undefined || TASK_TIMES.includes(field) || JSON.stringify(from) === JSON.stringify(to))
      continue;
    changes[field] = { from, to };
  }
  return changes;
}

export function isBlank(value: unknown): boolean {
  return value === null || value === undefined || (Array.isArray(value) && value.length === 0);
}

/** A record's changes keep their order even within one millisecond or when the clock steps back. */
export function laterThan(options: { previous: string; now: string }): string {
  const { previous, now } = options;
  return now > previous ? now : justAfter(previous);
}

export function justAfter(time: string): string {
  return new Date(Date.parse(time) + 1).toISOString();
}

function withoutUndefined<T extends object>(values: T): T {
  const defined = { ...values };
  for (const key in defined) if (defined[key] === undefined) delete defined[key];
  return defined;
}
