import type { Placeholder, SQL } from "drizzle-orm";
import { count, getTableColumns, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import { recordFrom } from "../lib/collections";
import type { Db } from "./connection";

/** Drizzle leaves out a negative limit, and SQLite takes no offset without one. */
export const NO_LIMIT = Number.MAX_SAFE_INTEGER;

export interface Selection {
  where?: SQL;
  orderBy?: SQL;
  limit?: number;
  offset?: number;
}

/** Like `inArray`, but with one parameter however many values there are: SQLite limits their number. */
export function among(column: SQLiteColumn | SQL, values: readonly (string | number)[]): SQL {
  return sql`${column} in (select value from json_each(${JSON.stringify(values)}))`;
}

export function countRows(db: Db, table: SQLiteTable, where?: SQL): number {
  return db.select({ rows: count() }).from(table).where(where).get()?.rows ?? 0;
}

/** Builds a prepared statement once for each connection, for a query that may run thousands of times in a row. */
export function preparedOnce<Statement>(build: (db: Db) => Statement): (db: Db) => Statement {
  const built = new WeakMap<Db, Statement>();
  return (db) => {
    if (!built.has(db)) built.set(db, build(db));
    return built.get(db) as Statement;
  };
}

/** A placeholder for each column, named after it. */
export function placeholders<T extends SQLiteTable>(table: T): Record<keyof T["$inferSelect"], Placeholder> {
  return recordFrom(Object.keys(getTableColumns(table)), sql.placeholder) as Record<
    keyof T["$inferSelect"],
    Placeholder
  >;
}
