import { integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { tasks } from "./tasks";

export const commits = sqliteTable(
  "commits",
  {
    id: integer().primaryKey(),
    /** Made from the task and what a rebase leaves unchanged, so a commit is linked once in any queue. */
    uid: text().notNull(),
    taskId: integer()
      .notNull()
      .references(() => tasks.id),
    hash: text().notNull(),
    author: text().notNull(),
    authoredAt: text().notNull(),
    subject: text().notNull(),
  },
  (table) => [uniqueIndex("commits_task").on(table.taskId, table.uid)],
);

export type Commit = typeof commits.$inferSelect;
