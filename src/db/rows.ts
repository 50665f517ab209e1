import { getTableColumns, getTableName, type SQL, sql } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Db } from "./connection";

/**
 * Whole-row statements, typed and encoded by the Drizzle schema. Drizzle's query builders would do the
 * same, but their first use costs more than the rest of a command's queries together.
 */

export interface Selection {
  where?: SQL;
  orderBy?: SQL;
  limit?: number;
}

export function selectRows<T extends SQLiteTable>(
  db: Db,
  table: T,
  selection: Selection = {},
): T["$inferSelect"][] {
  const { where, orderBy, limit } = selection;
  const query = sql.raw(`select * from ${getTableName(table)}`);
  if (where) query.append(sql` where ${where}`);
  query.append(orderBy ? sql` order by ${orderBy}` : sql.raw(" order by rowid"));
  if (limit !== undefined) query.append(sql` limit ${limit}`);
  return decodeRows(table, db.all(query));
}

export function insertRow<T extends SQLiteTable>(
  db: Db,
  table: T,
  row: T["$inferInsert"],
): T["$inferSelect"] {
  const { names, values } = encode(table, row);
  const start = sql.raw(`insert into ${getTableName(table)} (${names}) values `);
  return decodeRows(table, db.all(start.append(sql`${values} returning *`)))[0] as T["$inferSelect"];
}

export function updateRow<T extends SQLiteTable>(
  db: Db,
  table: T,
  id: number,
  row: Partial<T["$inferInsert"]>,
): void {
  const { names, values } = encode(table, row);
  db.run(sql.raw(`update ${getTableName(table)} set (${names}) = `).append(sql`${values} where id = ${id}`));
}

/** Turns stored values into the schema's types, in place. */
export function decodeRows<T extends SQLiteTable>(
  table: T,
  rows: Record<string, unknown>[],
): T["$inferSelect"][] {
  for (const column of Object.values(getTableColumns<SQLiteTable>(table))) {
    if (column.dataType === "string" || column.dataType === "number") continue;
    for (const row of rows) {
      if (row[column.name] !== null) row[column.name] = column.mapFromDriverValue(row[column.name]);
    }
  }
  return rows as T["$inferSelect"][];
}

function encode(table: SQLiteTable, row: Record<string, unknown>): { names: string; values: unknown[] } {
  const columns = Object.values(getTableColumns(table)).filter((column) => row[column.name] !== undefined);
  return {
    names: columns.map((column) => `"${column.name}"`).join(),
    values: columns.map((column) =>
      row[column.name] === null ? null : column.mapToDriverValue(row[column.name]),
    ),
  };
}
