import { isNotNull } from "drizzle-orm";
import { eraseHandoff } from "../commands/handoffs";
import { storeLinks } from "../commands/prerequisites";
import type { Connection, Db } from "../db/connection";
import { insertRows, selectRows, updateRow } from "../db/rows";
import { type Bundle, KINDS, type Kind, type Progress, type Row, type Skipped, TABLES } from "./bundle";
import { History } from "./history";
import { type Matching, match } from "./matching";
import { mergeCommit, mergeDecision, mergeHandoff, mergeMessage } from "./merge-others";
import { mergeTasks, type TaskMerge } from "./merge-tasks";
import { mapReferences, type RecordKind } from "./references";

type Matchings = { [K in RecordKind]: Matching<Row<K>> };
type Writes = { [K in Kind]: { added: Row<K>[]; updated: Row<K>[] } };

export type MergeReport = Record<Kind, { added: number; updated: number; unchanged: number }> & {
  applied: boolean;
  remapped: { kind: Kind; from: number; to: number }[];
  /** Fields that both sides changed. The value that lost is in the task's history. */
  conflicts: TaskMerge["conflicts"];
  skipped: Skipped[];
};

const CACHE_KIB = 32_000;
const ROWS_PER_INSERT = 500;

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
  connection.pragma("temp_store = memory");
  return connection.transaction(apply ? "write" : "read", () => {
    progress("Comparing");
    const localTasks = selectRows(db, TABLES.tasks);
    const matchings = matchAll(db, bundle, localTasks);
    renumber(bundle, matchings);
    const history = new History(db, bundle);
    const unchangedEvents = bundle.events.length - history.appended.length;
    const tasks = mergeTasks(localTasks, bundle.tasks, history);
    const settle = <K extends RecordKind>(
      kind: K,
      mergeOne: (row: Row<K>, twin: Row<K> | undefined, history: History) => Row<K>,
    ): Writes[K] => {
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
    if (apply) store(db, writes, tasks.refreshed, progress);

    const tally = (kind: Kind): [Kind, MergeReport[Kind]] => {
      const [added, updated] = [writes[kind].added.length, writes[kind].updated.length];
      return [
        kind,
        {
          added,
          updated,
          unchanged: kind === "events" ? unchangedEvents : Math.max(0, bundle[kind].length - added - updated),
        },
      ];
    };
    return {
      applied: apply,
      ...(Object.fromEntries(KINDS.map(tally)) as Pick<MergeReport, Kind>),
      remapped: bundle.ownIds ? remappings(matchings) : [],
      conflicts: tasks.conflicts,
      skipped: [...bundle.skipped, ...tasks.skipped],
    };
  });
}

function matchAll(db: Db, bundle: Bundle, localTasks: Row<"tasks">[]): Matchings {
  const one = <K extends RecordKind>(
    kind: K,
    contentOf: (row: Row<K>) => unknown[],
    local = selectRows(db, TABLES[kind]) as Row<K>[],
  ): Matching<Row<K>> =>
    match({ kind, local, incoming: bundle[kind] as Row<K>[], keepIds: bundle.ownIds, contentOf });
  return {
    tasks: one(
      "tasks",
      (task) => [
        task.title,
        task.status,
        task.priority,
        task.url,
        task.note,
        task.labels,
        task.claimedBy,
        task.blockedBy,
        task.plan,
      ],
      localTasks,
    ),
    messages: one("messages", ({ body, by }) => [body, by]),
    handoffs: one("handoffs", (handoff) => [
      handoff.by,
      handoff.summary,
      handoff.workingOn,
      handoff.findings,
      handoff.nextSteps,
      handoff.blockers,
    ]),
    decisions: one("decisions", ({ text, by }) => [text, by]),
    commits: one("commits", ({ hash, uid }) => [hash, uid]),
  };
}

function renumber(bundle: Bundle, matchings: Matchings): void {
  if (Object.values(matchings).every(({ ids }) => ids.entries().every(([from, to]) => from === to))) return;
  mapReferences(bundle, (kind, id) => matchings[kind].ids.get(id) ?? id);
  for (const { kind, ids } of Object.values(matchings)) {
    for (const row of bundle[kind]) row.id = ids.get(row.id) ?? row.id;
  }
}

function store(db: Db, writes: Writes, refreshed: readonly Row<"tasks">[], progress: Progress): void {
  for (const kind of KINDS) {
    const { added, updated } = writes[kind];
    for (let start = 0; start < added.length; start += ROWS_PER_INSERT) {
      progress(`Writing ${kind}`, start, added.length);
      insertRows(db, TABLES[kind], added.slice(start, start + ROWS_PER_INSERT));
    }
    for (const row of updated) updateRow(db, TABLES[kind], row.id, row);
  }
  for (const { id, waitingFor } of refreshed) updateRow(db, TABLES.tasks, id, { waitingFor });
  for (const { id, after } of [
    ...writes.tasks.added.filter((task) => task.after.length > 0),
    ...writes.tasks.updated,
  ])
    storeLinks({ db, id, after });
  // A deleted handoff's text must not come back with another copy's history.
  for (const { id, deletedAt } of selectRows(db, TABLES.handoffs, {
    where: isNotNull(TABLES.handoffs.deletedAt),
  })) {
    eraseHandoff({ db, id, at: deletedAt ?? "" });
  }
  progress("Saving");
}

function remappings(matchings: Matchings): MergeReport["remapped"] {
  const { commits: _, ...numbered } = matchings;
  return Object.values(numbered).flatMap(({ kind, ids }) =>
    [...ids].flatMap(([from, to]) => (from >= 0 && from !== to ? { kind, from, to } : [])),
  );
}
