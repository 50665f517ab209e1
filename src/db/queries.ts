import { count, getTableColumns, gt, type Placeholder, type SQL, sql } from "drizzle-orm";
import type { BunSQLiteDatabase } from "drizzle-orm/bun-sqlite";
import type { SelectResultFields } from "drizzle-orm/query-builders/select.types";
import type { SQLiteColumn, SQLiteSelect, SQLiteTable } from "drizzle-orm/sqlite-core";
import { recordFrom } from "../lib/collections";

export type Db = BunSQLiteDatabase;

/** Drizzle leaves out a negative limit, and SQLite takes no offset without one. */
const NO_LIMIT = Number.MAX_SAFE_INTEGER;

const SCAN_BATCH = 200;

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

/** They come as one text, since a row for each takes ten times the memory. */
export function selectIds(db: Db, table: SQLiteTable & { id: SQLiteColumn }, selection: Selection): number[] {
  const chosen = narrow(db.select({ id: table.id }).from(table).$dynamic(), selection, table.id).as("chosen");
  return JSON.parse(db.select({ ids: sql<string>`json_group_array(id)` }).from(chosen).get()?.ids ?? "[]");
}

/** Goes through a whole table in order of id, holding one batch at a time. */
export function* scan<Columns extends Record<string, SQLiteColumn> & { id: SQLiteColumn }>(
  db: Db,
  columns: Columns,
): Generator<SelectResultFields<Columns>> {
  const { id } = columns;
  const next = db
    .select(columns as Record<string, SQLiteColumn>)
    .from(id.table as SQLiteTable)
    .where(gt(id, sql.placeholder("last")))
    .orderBy(id)
    .limit(SCAN_BATCH)
    .prepare();
  for (let rows = next.all({ last: -1 }); rows.length > 0; rows = next.all({ last: rows.at(-1)?.id }))
    yield* rows as SelectResultFields<Columns>[];
}
