import { currentCursor } from "../commands/events/activity";
import { eventRow } from "../commands/events/record";
import { clearIndex } from "../commands/search/text-index";
import type { Db } from "../db/queries";
import { links } from "../db/schema/derived";
import { events } from "../db/schema/events";
import { newUid } from "../db/uid";
import { keysOf, recordFrom, subset } from "../lib/collections";
import type { Task } from "../model";
import { KINDS, type Kind, type Progress, type Records, TABLES } from "./bundle";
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

export function compare(queue: Records, backup: Records): RestoreReport {
  const sorted = <Row extends { uid: string }>(
    here: Row[],
    there: Row[],
  ): Record<keyof Differences, Row[]> => {
    const [hereByUid, uidsThere] = [
      new Map(here.map((row) => [row.uid, row])),
      new Set(there.map(({ uid }) => uid)),
    ];
    return {
      back: there.filter(({ uid }) => !hereByUid.has(uid)),
      gone: here.filter(({ uid }) => !uidsThere.has(uid)),
      changed: there.filter((row) => !Bun.deepEquals(hereByUid.get(row.uid) ?? row, row)),
    };
  };
  const tasks = sorted(queue.tasks, backup.tasks);
  const sorts = keysOf(tasks);
  return {
    ...recordFrom(KINDS, (kind) => {
      const rows = kind === "tasks" ? tasks : sorted<{ uid: string }>(queue[kind], backup[kind]);
      return recordFrom(sorts, (sort) => rows[sort].length);
    }),
    examples: recordFrom(sorts, (sort) =>
      tasks[sort].slice(0, EXAMPLES).map((task) => subset(task, ["id", "title", "status"])),
    ),
  };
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
