import { currentCursor } from "../commands/events/activity";
import { eventRow } from "../commands/events/record";
import { clearIndex } from "../commands/search/text-index";
import type { Db } from "../db/queries";
import { links } from "../db/schema/derived";
import { events } from "../db/schema/events";
import { newUid } from "../db/uid";
import { recordFrom, subset } from "../lib/collections";
import type { Task } from "../model";
import { allRows, KINDS, type Kind, type Progress, type Records, type Row, TABLES } from "./bundle";
import { store, type Writes } from "./merge/store";

export interface Differences {
  /** Only in the backup, only in the queue, and in both but not alike. */
  back: number;
  gone: number;
  changed: number;
}

export type RestoreReport = Record<Kind, Differences> & {
  /** The first few tasks of each sort. */
  examples: Record<keyof Differences, Pick<Task, "id" | "title" | "status">[]>;
};

const EXAMPLES = 10;
/** Events refer to tasks, and so on, so they go first. */
const DELETION_ORDER = KINDS.toReversed();

/** With no `db`, the queue counts as empty. */
export function compare(db: Db | null, backup: Records): RestoreReport {
  const examples: RestoreReport["examples"] = { back: [], gone: [], changed: [] };
  const digestOf = (row: object): bigint => Bun.hash.wyhash(JSON.stringify(row));
  const differencesIn = (kind: Kind): Differences => {
    const counts = { back: 0, gone: 0, changed: 0 };
    const note = (sort: keyof Differences, row: Row<Kind>): void => {
      if (counts[sort]++ < EXAMPLES && "title" in row)
        examples[sort].push(subset(row, ["id", "title", "status"]));
    };
    const rowsHere = (): Iterable<Row<Kind>> => (db ? allRows(db, kind) : []);
    const unmatched = new Map(Iterator.from(rowsHere()).map((row) => [row.uid, digestOf(row)]));
    for (const row of backup[kind]) {
      const digest = unmatched.get(row.uid);
      if (digest !== digestOf(row)) note(digest === undefined ? "back" : "changed", row);
      unmatched.delete(row.uid);
    }
    if (unmatched.size > 0) for (const row of rowsHere()) if (unmatched.has(row.uid)) note("gone", row);
    return counts;
  };
  return { ...recordFrom(KINDS, differencesIn), examples };
}

/**
 * Makes the queue hold these records and no others. Call it inside a write: running processes then see one
 * change, and go on with the same file.
 */
export function replaceAll(
  db: Db,
  records: Records,
  options: { note: string; by: string | null; progress: Progress },
): void {
  const cursor = currentCursor({ db });
  for (const table of [links, ...DELETION_ORDER.map((kind) => TABLES[kind])]) db.delete(table).run();
  clearIndex({ db });
  store(
    db,
    recordFrom(KINDS, (kind) => ({ added: records[kind], updated: [] })) as Writes,
    [],
    options.progress,
  );
  // A cursor never goes back, so that those who wait with one are woken rather than lost.
  const id = Math.max(cursor, currentCursor({ db })) + 1;
  const event = eventRow({
    uid: newUid(),
    at: new Date().toISOString(),
    kind: "restored",
    by: options.by,
    text: options.note,
  });
  db.insert(events)
    .values({ ...event, id })
    .run();
}

/** True if there is nothing but history, such as that of an earlier restore. */
export function holdsNothing(db: Db): boolean {
  return KINDS.every((kind) => kind === "events" || !db.select().from(TABLES[kind]).limit(1).get());
}
