import { and, eq } from "drizzle-orm";
import { finder } from "../../commands/find";
import type { Connection } from "../../db/connection";
import { countRows, type Db } from "../../db/queries";
import { isActive } from "../../db/schema/tasks";
import { RecordSpool } from "../../db/spool";
import { keysOf, recordFrom } from "../../lib/collections";
import type { Skipped } from "../../lib/skip-list";
import { type Bundle, KINDS, type Kind, type Progress, type Row, TABLES } from "../bundle";
import type { RecordKind } from "../references";
import { History } from "./history";
import { type Arriving, type Matchings, matchAll, renumbered } from "./matching";
import { type Merger, mergeCommit, mergeDecision, mergeHandoff, mergeMessage } from "./others";
import { store, type Writes } from "./store";
import { mergeTasks } from "./tasks";

export type MergeReport = Record<Kind, { added: number; updated: number; unchanged: number }> & {
  applied: boolean;
  remapped: { kind: Kind; from: number; to: number }[];
  /** Fields that both sides changed. The value that gave way is in the history. */
  conflicts: History["conflicts"];
  skipped: Skipped[];
};

const CACHE_KIB = 16_000;

/**
 * The one routine behind `snapshot import`, `db merge` and `import`. A preview works out the same writes
 * and leaves them unmade. Only ids and links are held in memory; the records are read one at a time.
 */
export function merge(options: {
  connection: Connection;
  bundle: Bundle;
  apply: boolean;
  progress: Progress;
}): MergeReport {
  const { connection, bundle, apply, progress } = options;
  const { db } = connection;
  // By default a large merge keeps spilling pages to disk.
  connection.pragma(`cache_size = -${CACHE_KIB}`);
  return connection.transaction(apply ? "write" : "read", () => {
    progress("Comparing");
    addDeletions(db, bundle);
    const matchings = matchAll(db, bundle);
    const arriving = <K extends Kind>(kind: K): Arriving<K> => renumbered(bundle, kind, matchings);
    const history = new History(db, arriving("events"), bundle.handoffs);
    const tasks = mergeTasks({ db, incoming: arriving("tasks"), mayLackRelatives: !bundle.ownIds, history });
    const settle = <K extends RecordKind>(kind: K, mergeOne: Merger<K>): Writes[K] => {
      const find = finder({ table: TABLES[kind], noun: kind, listedBy: kind });
      const writes = { added: new RecordSpool<Row<K>>(), updated: new RecordSpool<Row<K>>() };
      for (const row of arriving(kind)) {
        const twin = matchings[kind].twins.has(row.id) ? (find({ db, id: row.id }) as Row<K>) : undefined;
        const merged = mergeOne(row, twin, history);
        if (merged !== twin) (twin ? writes.updated : writes.added).push(merged);
      }
      return writes as Writes[K];
    };
    const writes: Writes = {
      tasks,
      messages: settle("messages", mergeMessage),
      handoffs: settle("handoffs", mergeHandoff),
      decisions: settle("decisions", mergeDecision),
      commits: settle("commits", mergeCommit),
      events: { added: history.appended, updated: [] },
    };
    const changesSomething =
      tasks.refreshed.length > 0 ||
      KINDS.some((kind) => writes[kind].added.length + writes[kind].updated.length > 0);
    if (apply && changesSomething) store(db, writes, tasks.refreshed, progress);

    const tally = (kind: Kind): MergeReport[Kind] => {
      const [added, updated] = [writes[kind].added.length, writes[kind].updated.length];
      const unchanged =
        kind === "events" ? history.alreadyHere : Math.max(0, bundle[kind].length - added - updated);
      return { added, updated, unchanged };
    };
    return {
      applied: apply,
      ...recordFrom(KINDS, tally),
      remapped: remappings(matchings),
      conflicts: history.conflicts,
      skipped: [...bundle.skipped, ...tasks.skipped],
    };
  });
}

/** A record that was deleted at its source can only close a task that is open here. */
function addDeletions(db: Db, bundle: Bundle): void {
  for (const task of bundle.deleted ?? [])
    if (countRows(db, TABLES.tasks, and(eq(TABLES.tasks.uid, task.uid), isActive)) > 0)
      bundle.tasks.push(task);
}

function remappings({ commits: _, ...numbered }: Matchings): MergeReport["remapped"] {
  return keysOf(numbered).flatMap((kind) => numbered[kind].moved.map((move) => ({ kind, ...move })));
}
