import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { NOTICES } from "../../model";
import { nullableJson } from "./nullable-json";
import { tasks } from "./tasks";

/** For agents that share a name: the session that wrote it, the one that it is for, and those that have acknowledged it. */
export interface MessageSessions {
  from?: string;
  to?: string;
  readIn?: string[];
}

const sessionsJson = nullableJson<MessageSessions>();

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
    sessions: sessionsJson(),
  },
  (table) => [
    uniqueIndex("messages_uid").on(table.uid),
    index("messages_open").on(table.id).where(sql`resolvedAt is null`),
    index("messages_task").on(table.taskId).where(sql`taskId is not null`),
  ],
);

export type Message = Omit<typeof messages.$inferSelect, "announcedTo" | "sessions">;
