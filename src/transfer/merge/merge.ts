import type { Connection } from "../../db/connection";
import type { Db } from "../../db/queries";
import { refersToTasks } from "../../input/task-fields";
import { recordFrom } from "../../lib/collections";
import type { Skipped } from "../../lib/skip-list";
import { HANDOFF_LISTS, STATES } from "../../model";
import { type Bundle, KINDS, type Kind, type Progress, type Row, rowsOf } from "../bundle";
import { RECORDED } from "../new-task";
import { mapBlockers, mapReferences, type RecordKind } from "../references";
import { History } from "./history";
import { type Matching, match } from "./matching";
import { type Merger, mergeCommit, mergeDecision, mergeHandoff, mergeMessage } from "./others";
import { store, type Writes } from "./store";
import { mergeTasks } from "./tasks";

type Matchings = { [K in RecordKind]: Matching<Row<K>> };

export type MergeReport = Record<Kind, { added: number; updated: number; unchanged: number }> & {
  applied: boolean;
  remapped: { kind: Kind; from: number; to: number }[];
  /** Fields that both sides changed. The value that gave way is in the history. */
  conflicts: History["conflicts"];
  skipped: Skipped[];
};

const CACHE_KIB = 32_000;
/** What a task with no uid is known by. Ids mean nothing in another queue. */
const TASK_CONTENT = RECORDED.filter((field) => !refersToTasks(field));

/**
 * The one routine behind `snapshot import`, `db merge` and `import`. A preview works out the same writes
 * and leaves them unmade. It uses up `bundle`, whose records are rewritten in place to save memory.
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
    const localTasks = rowsOf(db, "tasks");
    dropNeedlessDeletions(bundle, localTasks);
    const matchings = matchAll(db, bundle, localTasks);
    renumber(bundle, matchings);
    const history = new History(db, bundle);
    const unchangedEvents = bundle.events.length - history.appended.length;
    const tasks = mergeTasks(localTasks, bundle.tasks, history);
    const settle = <K extends RecordKind>(kind: K, mergeOne: Merger<K>): Writes[K] => {
      const twins = new Map(Array.from(matchings[kind].twins.values(), (twin) => [twin.id, twin]));
      const writes = { added: [] as Row<K>[], updated: [] as Row<K>[] };
      for (const row of bundle[kind] as Row<K>[]) {
        const twin = twins.get(row.id);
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
        kind === "events" ? unchangedEvents : Math.max(0, bundle[kind].length - added - updated);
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

function dropNeedlessDeletions(bundle: Bundle, localTasks: readonly Row<"tasks">[]): void {
  if (!bundle.tasks.some(({ onlyIfOpenHere }) => onlyIfOpenHere)) return;
  const open = new Set(localTasks.filter(({ status }) => STATES[status].active).map(({ uid }) => uid));
  bundle.tasks = bundle.tasks.filter(({ uid, onlyIfOpenHere }) => !onlyIfOpenHere || open.has(uid));
}

function matchAll(db: Db, bundle: Bundle, localTasks: Row<"tasks">[]): Matchings {
  const one = <K extends RecordKind>(
    kind: K,
    contentOf: (row: Row<K>) => unknown[],
    local = rowsOf(db, kind),
  ): Matching<Row<K>> =>
    match({ kind, local, incoming: bundle[kind] as Row<K>[], keepIds: bundle.ownIds, contentOf });
  return {
    tasks: one("tasks", (task) => TASK_CONTENT.map((field) => task[field]), localTasks),
    messages: one("messages", ({ body, by }) => [body, by]),
    handoffs: one("handoffs", (handoff) => [
      handoff.by,
      handoff.summary,
      ...HANDOFF_LISTS.map(([list]) => handoff[list]),
    ]),
    decisions: one("decisions", ({ text, by }) => [text, by]),
    commits: one("commits", ({ hash, uid }) => [hash, uid]),
  };
}

function renumber(bundle: Bundle, matchings: Matchings): void {
  if (Object.values(matchings).every(({ ids }) => ids.entries().every(([from, to]) => from === to))) return;
  mapReferences(bundle, (kind, id) => matchings[kind].ids.get(id) ?? id);
  mapBlockers(bundle, (id) => matchings.tasks.ids.get(id) ?? id);
  for (const { kind, ids } of Object.values(matchings)) {
    for (const row of bundle[kind]) row.id = ids.get(row.id) ?? row.id;
  }
}

function remappings(matchings: Matchings): MergeReport["remapped"] {
  const { commits: _, ...numbered } = matchings;
  return Object.values(numbered).flatMap(({ kind, moved }) => moved.map((move) => ({ kind, ...move })));
}
