import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { type Changes, EVENT_KINDS } from "../../model";
import { tasks } from "./tasks";

/** Append-only. Writers are serialised, so ids commit in order and serve as the change cursor. */
export const events = sqliteTable(
  "events",
  {
    id: integer().primaryKey(),
    uid: text().notNull(),
    at: text().notNull(),
    kind: text({ enum: EVENT_KINDS }).notNull(),
    by: text(),
    intent: text(),
    taskId: integer().references(() => tasks.id),
    messageId: integer(),
    handoffId: integer(),
    decisionId: integer(),
    text: text(),
    /** `Changes` as JSON. It is left as text, because moving a queue copies far more events than it reads. */
    changes: text().notNull(),
  },
  (table) => [
    index("events_task").on(table.taskId),
    index("events_message").on(table.messageId).where(sql`messageId is not null`),
    index("events_handoff").on(table.handoffId).where(sql`handoffId is not null`),
  ],
);

export type EventRow = typeof events.$inferSelect;
/** One entry of the history, with its task's present title. Its `id` is the cursor just after it. */
export type Activity = Omit<EventRow, "changes"> & { title: string | null; changes: Changes };
