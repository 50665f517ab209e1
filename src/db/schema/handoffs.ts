import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

export const handoffs = sqliteTable(
  "handoffs",
  {
    id: integer().primaryKey(),
    uid: text().notNull(),
    by: text(),
    /** The state of the queue that it describes. */
    cursor: integer().notNull(),
    createdAt: text().notNull(),
    updatedAt: text().notNull(),
    /** A deleted handoff is emptied but keeps its row, so that a merge cannot bring it back. */
    deletedAt: text(),
    summary: text().notNull(),
    workingOn: text({ mode: "json" }).$type<string[]>().notNull(),
    findings: text({ mode: "json" }).$type<string[]>().notNull(),
    nextSteps: text({ mode: "json" }).$type<string[]>().notNull(),
    blockers: text({ mode: "json" }).$type<string[]>().notNull(),
  },
  (table) => [
    uniqueIndex("handoffs_uid").on(table.uid),
    index("handoffs_time").on(table.createdAt, table.by),
    index("handoffs_author").on(table.by, table.createdAt).where(sql`deletedAt is null`),
  ],
);

export type Handoff = Omit<typeof handoffs.$inferSelect, "deletedAt">;
