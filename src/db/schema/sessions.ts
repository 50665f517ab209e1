import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { tasks } from "./tasks";

export const handoffs = sqliteTable(
  "handoffs",
  {
    id: integer().primaryKey(),
    uid: text().notNull(),
    by: text(),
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
  ],
);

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
