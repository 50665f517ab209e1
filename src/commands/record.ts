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

type NewEvent = Omit<typeof events.$inferInsert, "id" | "uid" | "at" | "by" | "intent" | "changes">;

const TASK_TIMES = ["claimedAt", "blockedAt", "doneAt"];

export function recordEvent(options: Context & NewEvent & { author: Author; changes?: Changes }): void {
  const { db, now, author, kind, taskId, messageId, handoffId, decisionId, text, changes = {} } = options;
  const { by, intent } = author;
  insertRows(db, events, [
    {
      uid: newUid(),
      at: now,
      kind,
      by,
      intent,
      taskId,
      messageId,
      handoffId,
      decisionId,
      text,
      changes: JSON.stringify(changes),
    },
  ]);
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
  return now > previous ? now : new Date(Date.parse(previous) + 1).toISOString();
}

function withoutUndefined<T extends object>(values: T): T {
  const defined = { ...values };
  for (const key in defined) if (defined[key] === undefined) delete defined[key];
  return defined;
}
