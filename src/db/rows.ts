import type { SQLQueryBindings } from "bun:sqlite";
import { getTableColumns, getTableName, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Db } from "./connection";

/**
 * Whole-row statements, typed and encoded by the Drizzle schema. Drizzle's query builders would do the
 * same, but their first use costs more than the rest of a command's queries together.
 */

export interface Selection {
  where?: SQL;
  orderBy?: SQL;
  limit?: number;
  offset?: number;
}

type Row = Record<string, unknown>;

export function selectRows<T extends SQLiteTable>(
  db: Db,
  table: T,
  selection: Selection = {},
): T["$inferSelect"][] {
  const { where, orderBy, limit, offset } = selection;
  const query = sql.raw(`select * from ${getTableName(table)}`);
  if (where) query.append(sql` where ${where}`);
  query.append(orderBy ? sql` order by ${orderBy}` : sql.raw(" order by rowid"));
  if (limit || offset) query.append(sql` limit ${limit ?? -1} offset ${offset ?? 0}`);
  const rows = db.all<Row>(query);
  for (const column of columnsOf(table)) {
    if (column.dataType !== "json") continue;
    for (const row of rows) row[column.name] &&= column.mapFromDriverValue(row[column.name]);
  }
  return rows as T["$inferSelect"][];
}

export function countRows(db: Db, table: string, where: SQL = sql`1`): number {
  return db.values<[number]>(sql.raw(`select count(*) from ${table} where `).append(where))[0]?.[0] ?? 0;
}

export function insertRow<T extends SQLiteTable>(
  db: Db,
  table: T,
  row: T["$inferInsert"],
): T["$inferSelect"] {
  const id = insertRows(db, table, [row]);
  const stored: Row = {};
  for (const { name } of columnsOf(table)) stored[name] = name === "id" ? id : ((row as Row)[name] ?? null);
  return stored as T["$inferSelect"];
}

/** One statement for all of `rows`; returns the last id. A column left out is null. */
export function insertRows<T extends SQLiteTable>(
  db: Db,
  table: T,
  rows: readonly T["$inferInsert"][],
): number {
  const columns = columnsOf(table);
  const tuples = `${slots(columns)},`.repeat(rows.length).slice(0, -1);
  const statement = db.prepare(`insert into ${getTableName(table)} ${names(columns)} values ${tuples}`);
  return Number(statement.run(...encode(columns, rows)).lastInsertRowid);
}

/** A column left out is unchanged. */
export function updateRow<T extends SQLiteTable>(
  db: Db,
  table: T,
  id: number,
  row: Partial<T["$inferInsert"]>,
): void {
  const columns = columnsOf(table).filter(({ name }) => (row as Row)[name] !== undefined);
  const statement = db.prepare(
    `update ${getTableName(table)} set ${names(columns)} = ${slots(columns)} where id = ?`,
  );
  statement.run(...encode(columns, [row]), id);
}

/** Matches any of `values` with one parameter, however many there are. */
export function among(column: SQLiteColumn | SQL, values: readonly (string | number)[]): SQL {
  return sql`${column} in (select value from json_each(${JSON.stringify(values)}))`;
}

function columnsOf(table: SQLiteTable): SQLiteColumn[] {
  return Object.values(getTableColumns(table));
}

function names(columns: SQLiteColumn[]): string {
  return `(${columns.map(({ name }) => `"${name}"`)})`;
}

function slots(columns: SQLiteColumn[]): string {
  return `(${columns.map(() => "?")})`;
}

function encode(columns: SQLiteColumn[], rows: readonly Row[]): SQLQueryBindings[] {
  const values: unknown[] = [];
  for (const row of rows) {
    for (const column of columns) {
      const value = row[column.name] ?? null;
      values.push(value === null ? null : column.mapToDriverValue(value));
    }
  }
  return values as SQLQueryBindings[];
}
