import { count, getTableColumns, type Placeholder, type SQL, sql } from "drizzle-orm";
import type { BunSQLiteDatabase } from "drizzle-orm/bun-sqlite";
import type { SQLiteColumn, SQLiteSelect, SQLiteTable } from "drizzle-orm/sqlite-core";
import { recordFrom } from "../lib/collections";

export type Db = BunSQLiteDatabase;

/** Drizzle leaves out a negative limit, and SQLite takes no offset without one. */
const NO_LIMIT = Number.MAX_SAFE_INTEGER;

export interface Selection {
  where?: SQL;
  orderBy?: SQL;
  limit?: number;
  offset?: number;
}

/** Applies a selection to a dynamic query. `order` is for a selection that gives none. */
export function narrow<Query extends SQLiteSelect>(
  query: Query,
  selection: Selection,
  ...order: (SQL | SQLiteColumn)[]
): Query {
  const { where, orderBy, limit = NO_LIMIT, offset = 0 } = selection;
  return query
    .where(where)
    .orderBy(...(orderBy ? [orderBy] : order))
    .limit(limit)
    .offset(offset);
}

/** Like `inArray`, but with one parameter however many values there are: SQLite limits their number. A placeholder takes them as JSON. */
export function among(column: SQLiteColumn | SQL, values: readonly (string | number)[] | Placeholder): SQL {
  return sql`${column} in (select value from json_each(${Array.isArray(values) ? JSON.stringify(values) : values}))`;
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
