import { placeholders, preparedOnce } from "../../db/queries";
import { type EventRow, events } from "../../db/schema/events";
import { newUid } from "../../db/uid";
import { holdsOf } from "../../input/task-fields";
import type { Changes } from "../../model";
import type { Context } from "../operation";

export interface Author {
  by?: string | null;
  intent?: string | null;
}

export type EventFields = Partial<Omit<EventRow, "id" | "uid" | "changes"> & { changes: Changes }> &
  Pick<EventRow, "at" | "kind">;

export type NewEvent = Omit<typeof events.$inferInsert, "id" | "uid" | "at" | "by" | "intent" | "changes">;

const insertEvent = preparedOnce((db) =>
  db
    .insert(events)
    .values({ ...placeholders(events), id: undefined })
    .prepare(),
);

export function recordEvent(
  options: Pick<Context, "db" | "now"> & NewEvent & { author: Author; changes?: Changes },
): void {
  const { db, now, author } = options;
  insertEvent(db).run(eventRow({ ...options, uid: newUid(), at: now, by: author.by, intent: author.intent }));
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

/** The fields that differ. A task's timestamps are left out: the event's own time gives them. */
export function diff(options: { before: object; after: object }): Changes {
  const before = options.before as Record<string, unknown>;
  const changes: Changes = {};
  for (const [field, to] of Object.entries(options.after)) {
    const from = before[field] ?? null;
    if (to === undefined || holdsOf(field) === "time" || JSON.stringify(from) === JSON.stringify(to))
      continue;
    changes[field] = { from, to };
  }
  return changes;
}

/** A record's changes keep their order even within one millisecond or when the clock steps back. */
export function laterThan(options: { previous: string; now: string }): string {
  const { previous, now } = options;
  return now > previous ? now : justAfter(previous);
}

export function justAfter(time: string): string {
  return new Date(Date.parse(time) + 1).toISOString();
}
