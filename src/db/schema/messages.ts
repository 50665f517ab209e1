import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { NOTICES } from "../../model";
import { tasks } from "./tasks";

export const messages = sqliteTable(
  "messages",
  {
    id: integer().primaryKey(),
    uid: text().notNull(),
    by: text(),
    mentions: text({ mode: "json" }).$type<string[]>().notNull(),
    replyTo: integer(),
    readBy: text({ mode: "json" }).$type<string[]>().notNull(),
    /** The mentioned names whose `wait` has already reported this message. */
    announcedTo: text({ mode: "json" }).$type<string[]>().notNull(),
    createdAt: text().notNull(),
    resolvedAt: text(),
    body: text().notNull(),
    taskId: integer().references(() => tasks.id),
    /** Null for a message that somebody wrote as one. */
    notice: text({ enum: NOTICES }),
    direct: text(),
  },
  (table) => [
    uniqueIndex("messages_uid").on(table.uid),
    index("messages_open").on(table.id).where(sql`resolvedAt is null`),
    index("messages_task").on(table.taskId).where(sql`taskId is not null`),
  ],
);

export type Message = Omit<typeof messages.$inferSelect, "announcedTo">;
