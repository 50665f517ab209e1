import { and, eq, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import { type Db, preparedOnce } from "../db/queries";
import { tasks } from "../db/schema/tasks";
import { PigeonError } from "../errors";
import type { Ref } from "../input/values";
import { recordFrom } from "../lib/collections";

type Records = SQLiteTable & { id: SQLiteColumn; uid: SQLiteColumn };

/** Finds one of a table's rows by id or uid. `listedBy` is the command that shows which ones exist. */
export function finder<T extends Records>(options: {
  table: T;
  noun: string;
  listedBy: string;
  where?: SQL;
}): (options: { db: Db; id: Ref }) => T["$inferSelect"] {
  const { table, noun, listedBy, where } = options;
  const selectBy = recordFrom(["id", "uid"], (key) => {
    const match = (): SQL | undefined => and(eq(table[key], sql.placeholder("id")), where);
    return preparedOnce((db) => db.select().from(table).where(match()).prepare());
  });
  return ({ db, id }) => {
    const row = selectBy[typeof id === "number" ? "id" : "uid"](db).get({ id });
    if (row) return row;
    throw new PigeonError(
      "not_found",
      `There is no ${noun} ${id}.`,
      `\`pigeon ${listedBy}\` shows them all.`,
    );
  };
}

export const findTaskRow = finder({ table: tasks, noun: "task", listedBy: "list --all" });
