import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { STATUSES } from "../../model";

/** Kept by triggers on `tasks`, so that `status` costs the same on any queue. */
export const taskCounts = sqliteTable("task_counts", {
  status: text({ enum: STATUSES }).primaryKey(),
  count: integer().notNull(),
});
