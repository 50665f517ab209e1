import { and, eq, type SQL } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Db } from "../db/queries";
import { PigeonError } from "../errors";
import type { Ref } from "../input/values";

const LISTED_BY = {
  task: "list --all",
  message: "message list --all",
  handoff: "handoff list",
  decision: "decision list --all",
};

type Noun = keyof typeof LISTED_BY;
type Records = SQLiteTable & { id: SQLiteColumn; uid: SQLiteColumn };

/** The row with this id or uid, among those that `where` allows. */
export function findRow<T extends Records>(options: {
  db: Db;
  table: T;
  noun: Noun;
  id: Ref;
  where?: SQL;
}): T["$inferSelect"] {
  const { db, table, noun, id, where } = options;
  const row = db
    .select()
    .from(table)
    .where(and(eq(typeof id === "number" ? table.id : table.uid, id), where))
    .get();
  if (row) return row;
  throw new PigeonError(
    "not_found",
    `There is no ${noun} ${id}.`,
    `\`pigeon ${LISTED_BY[noun]}\` shows them all.`,
  );
}
