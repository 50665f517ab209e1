/** Lines incoming records up with the queue's, and gives them the queue's ids. */

import { type Db, scan } from "../../db/queries";
import type { RecordSpool } from "../../db/spool";
import { stableUid } from "../../db/uid";
import { refersToTasks } from "../../input/task-fields";
import { keysOf, recordFrom } from "../../lib/collections";
import { HANDOFF_LISTS } from "../../model";
import { allRows, type Bundle, type Incoming, type Kind, type Row, TABLES } from "../bundle";
import { RECORDED } from "../new-task";
import { mapBlockers, mapReferences, type RecordKind } from "../references";

/** How one kind of incoming record lines up with the queue. */
export interface Matching {
  /** The queue's ids of the records that it already has. */
  twins: Set<number>;
  /** The id that each incoming id has, or will have, in the queue. */
  ids: Map<number, number>;
  /** The records that could not have the id that they are known by. */
  moved: { from: number; to: number }[];
}

export type Matchings = Record<RecordKind, Matching>;

/** Incoming records under the queue's ids. */
export type Arriving<K extends Kind> = Pick<
  RecordSpool<Incoming<K>>,
  "length" | "at" | typeof Symbol.iterator
>;

/** What a task with no uid is known by. Ids mean nothing in another queue. */
const TASK_CONTENT = RECORDED.filter((field) => !refersToTasks(field));

const CONTENT: { [K in RecordKind]: (row: Row<K>) => unknown[] } = {
  tasks: (task) => TASK_CONTENT.map((field) => task[field]),
  messages: ({ body, by }) => [body, by],
  handoffs: (handoff) => [handoff.by, handoff.summary, ...HANDOFF_LISTS.map(([list]) => handoff[list])],
  decisions: ({ text, by }) => [text, by],
  commits: ({ hash, uid }) => [hash, uid],
};

export function matchAll(db: Db, bundle: Bundle): Matchings {
  return recordFrom(keysOf(CONTENT), (kind) => match(db, bundle, kind));
}

export function renumbered<K extends Kind>(bundle: Bundle, kind: K, matchings: Matchings): Arriving<K> {
  const records = bundle[kind] as RecordSpool<Incoming<K>>;
  if (Object.values(matchings).every(({ ids }) => ids.entries().every(([from, to]) => from === to)))
    return records;
  const idHere = (target: RecordKind, id: number): number => matchings[target].ids.get(id) ?? id;
  const renumber = (row: Incoming<K>): Incoming<K> => {
    mapReferences(kind, row, idHere);
    mapBlockers(row as object, (id) => idHere("tasks", id));
    if (kind !== "events") row.id = idHere(kind, row.id);
    return row;
  };
  return {
    length: records.length,
    at: (index) => renumber(records.at(index)),
    *[Symbol.iterator](): Generator<Incoming<K>> {
      for (const row of records) yield renumber(row);
    },
  };
}

/** By uid, else by content. A new record keeps its id if that is free. */
function match<K extends RecordKind>(db: Db, bundle: Bundle, kind: K): Matching {
  const table = TABLES[kind as RecordKind];
  const local = scan(db, { id: table.id, uid: table.uid });
  const idByUid = new Map(local.map(({ uid, id }) => [uid, id]));
  const keyOf = (row: Row<K>, dated: boolean): string =>
    stableUid(JSON.stringify([CONTENT[kind](row), dated && "createdAt" in row && row.createdAt]));

  const ids = new Map<number, number>();
  const knownAs = new Map<number, number>();
  const seekers: Seeker[] = [];
  for (const row of bundle[kind] as RecordSpool<Incoming<K>>) {
    const [{ id, number = -1, anonymous, undated }, twin] = [row, idByUid.get(row.uid)];
    knownAs.set(id, bundle.ownIds ? id : number);
    if (twin !== undefined) ids.set(id, twin);
    else if (anonymous && idByUid.size > 0) seekers.push({ id, dated: !undated, key: keyOf(row, !undated) });
  }
  matchByContent(
    seekers,
    (dated) => allRows(db, kind).map((row) => ({ id: row.id, key: keyOf(row, dated) })),
    ids,
  );

  const twins = new Set(ids.values());
  const taken = new Set(idByUid.values());
  for (const [id, wanted] of knownAs) {
    if (ids.has(id) || wanted <= 0 || taken.has(wanted)) continue;
    ids.set(id, wanted);
    taken.add(wanted);
  }
  let highest = taken.values().reduce((most, id) => Math.max(most, id), 0);
  const moved: Matching["moved"] = [];
  for (const [id, from] of knownAs) {
    const to = ids.get(id) ?? ++highest;
    ids.set(id, to);
    if (from >= 0 && from !== to) moved.push({ from, to });
  }
  return { twins, ids, moved };
}

type Keyed = { id: number; key: string };
type Seeker = Keyed & { dated: boolean };

/** Each record of the queue is used once, so two identical records stay two. */
function matchByContent(
  seekers: readonly Seeker[],
  local: (dated: boolean) => IteratorObject<Keyed>,
  ids: Map<number, number>,
): void {
  for (const dated of [true, false]) {
    const seeking = seekers.filter((seeker) => seeker.dated === dated);
    if (seeking.length === 0) continue;
    const used = new Set(ids.values());
    const candidates = Map.groupBy(
      local(dated)
        .filter(({ id }) => !used.has(id))
        .toArray()
        .reverse(),
      ({ key }) => key,
    );
    for (const { id, key } of seeking) {
      const twin = candidates.get(key)?.pop();
      if (twin) ids.set(id, twin.id);
    }
  }
}
