import { type SQL, sql } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Db } from "../db/connection";
import { selectRows } from "../db/rows";
import { PigeonError } from "../errors";
import type { Ref } from "../input/values";

/** The row with this id or uid. `listedBy` is the command that shows which ones exist. */
export function findRow<T extends SQLiteTable>(options: {
  db: Db;
  table: T;
  id: Ref;
  noun: string;
  listedBy: string;
}): T["$inferSelect"] {
  const [row] = selectRows(options.db, options.table, { where: byRef(options.id) });
  if (row) return row;
  throw notFound(options);
}

export function byRef(id: Ref): SQL {
  return typeof id === "number" ? sql`id = ${id}` : sql`uid = ${id}`;
}

export function notFound({ noun, id, listedBy }: { noun: string; id: Ref; listedBy: string }): PigeonError {
  return new PigeonError("not_found", `There is no ${noun} ${id}.`, `\`pigeon ${listedBy}\` shows them all.`);
}
