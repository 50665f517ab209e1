import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { ProcessId } from "../../lib/processes";

/** The agents' sessions that have used this queue. They mean nothing in another, so no snapshot carries them. */
export const sessions = sqliteTable("sessions", {
  /** Such as "claude:5f0c…". */
  id: text().primaryKey(),
  /** The name under which it last claimed, or else first wrote. */
  name: text().notNull(),
  process: text({ mode: "json" }).$type<ProcessId>(),
  worktree: text(),
  branch: text(),
  lastActiveAt: text().notNull(),
  endedAt: text(),
  /** The cursor up to which its hook has delivered messages. Null if no hook has spoken to it. */
  heardUpTo: integer(),
  /** The files in others' tasks that its hook has warned it of. */
  toldOf: text({ mode: "json" }).$type<string[]>(),
});

export type SessionRow = typeof sessions.$inferSelect;
