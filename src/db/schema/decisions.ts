import { integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { tasks } from "./tasks";

export const decisions = sqliteTable(
  "decisions",
  {
    id: integer().primaryKey(),
    uid: text().notNull(),
    by: text(),
    taskId: integer().references(() => tasks.id),
    supersedes: integer(),
    createdAt: text().notNull(),
    text: text().notNull(),
  },
  (table) => [uniqueIndex("decisions_uid").on(table.uid)],
);

export type Decision = typeof decisions.$inferSelect & { supersededBy: number | null };
