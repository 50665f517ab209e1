/** Tables that can be worked out from the others, and exist only to make look-ups quick. */

import { index, integer, primaryKey, sqliteTable } from "drizzle-orm/sqlite-core";

/** `tasks.after` as rows, so that a task's dependents can be found by index. */
export const links = sqliteTable(
  "links",
  { taskId: integer().notNull(), afterId: integer().notNull() },
  (table) => [primaryKey({ columns: [table.afterId, table.taskId] }), index("links_task").on(table.taskId)],
);

/** One row: the last event that the full-text table `search_index` reflects. */
export const searchProgress = sqliteTable("search_progress", {
  id: integer().primaryKey(),
  cursor: integer().notNull(),
});
