import { sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The results of recent remote writes, kept so that a resent request is answered and not repeated. */
export const requests = sqliteTable("requests", {
  key: text().primaryKey(),
  fingerprint: text().notNull(),
  at: text().notNull(),
  result: text({ mode: "json" }).$type<object>().notNull(),
});
