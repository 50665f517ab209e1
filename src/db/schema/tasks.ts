import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { PRIORITIES, STATUSES } from "../../model";

export const tasks = sqliteTable(
  "tasks",
  {
    id: integer().primaryKey(),
    uid: text().notNull(),
    status: text({ enum: STATUSES }).notNull(),
    priority: text({ enum: PRIORITIES }).notNull(),
    title: text().notNull(),
    url: text(),
    claimedBy: text(),
    blockedBy: text(),
    /** Comma-separated; empty when there are none. */
    labels: text().notNull(),
    createdAt: text().notNull(),
    updatedAt: text().notNull(),
    claimedAt: text(),
    blockedAt: text(),
    doneAt: text(),
    // Last, so that reading the other columns never walks a long note's overflow pages.
    note: text(),
  },
  (table) => [
    uniqueIndex("tasks_uid").on(table.uid),
    index("tasks_status").on(table.status),
    index("tasks_active").on(table.id).where(sql`status <> 'done'`),
  ],
);
