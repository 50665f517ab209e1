import { eq, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import { type Db, preparedOnce } from "../db/queries";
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

type Found<T extends Records> = T["$inferSelect"];

const selectBy = new Map<SQLiteColumn, (db: Db) => { get(values: { id: Ref }): unknown }>();

/** The row with this id or uid. */
export function findRow<T extends Records>({
  db,
  table,
  noun,
  id,
}: {
  db: Db;
  table: T;
  noun: Noun;
  id: Ref;
}): Found<T> {
  const key = typeof id === "number" ? table.id : table.uid;
  if (!selectBy.has(key))
    selectBy.set(
      key,
      preparedOnce((db) =>
        db
          .select()
          .from(table)
          .where(eq(key, sql.placeholder("id")))
          .prepare(),
      ),
    );
  const row = selectBy.get(key)?.(db).get({ id });
  if (row) return row as Found<T>;
  throw notFound({ noun, id });
}

export function notFound({ noun, id }: { noun: Noun; id: Ref }): PigeonError {
  return new PigeonError(
    "not_found",
    `There is no ${noun} ${id}.`,
    `\`pigeon ${LISTED_BY[noun]}\` shows them all.`,
  );
}
