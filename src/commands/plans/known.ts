/** Recognises the tasks that an earlier run made from the same plan, whatever agents have done to them since. */

import { and, eq } from "drizzle-orm";
import type { Db } from "../../db/queries";
import { events } from "../../db/schema/events";
import { tasks } from "../../db/schema/tasks";
import type { PlannedTask } from "../../input/plan/read";
import { withoutReferences } from "../../input/plan/references";
import { nameOfItem } from "../../input/plan/wording";
import { type Changes, STATES } from "../../model";

interface Entry {
  title: string;
  /** The title and the headings above it, which tell "Write tests" from "Write tests". */
  parent: string;
  section: string;
  isOpen: boolean;
}

export interface Known {
  id: number;
  /** The file now words it otherwise, or has it under another heading. */
  reworded: boolean;
}

/** Comparing every leftover with every other is kept to a size at which it is quick. */
const MOST_COMPARISONS = 1_000_000;

/** By the place of the planned task. The history is asked, since it has each title as the file gave it. */
export function findKnown(options: {
  db: Db;
  origin: string;
  /** For a list with no name: once its tasks are finished, the same lines are new work. */
  onlyWhileOpen: boolean;
  planned: readonly PlannedTask[];
}): Map<number, Known> {
  const { db, origin, onlyWhileOpen, planned } = options;
  const added = db
    .select({ id: events.taskId, changes: events.changes, status: tasks.status })
    .from(events)
    .innerJoin(tasks, eq(tasks.id, events.taskId))
    .where(and(eq(events.text, origin), eq(events.kind, "added")))
    .orderBy(events.id)
    .all();
  const known = new Map<number, Known>();
  const open = new Set(added.filter(({ status }) => STATES[status].active).map(({ id }) => id));
  const isOver = open.size === 0 && planned.some(({ status }) => STATES[status].active);
  if (added.length === 0 || (onlyWhileOpen && isOver)) return known;
  const stated = new Map(added.map(({ id, changes }) => [id as number, JSON.parse(changes) as Changes]));
  const titleOf = (id: unknown): string => String(stated.get(id as number)?.title?.to ?? "");
  const parentOf = (id: number): unknown => {
    const parent = stated.get(id)?.parent?.to;
    return stated.has(parent as number) ? parent : null;
  };
  const earlier = new Map(
    Array.from(stated, ([id, { labels, parent }]) => [
      id,
      entry({
        title: titleOf(id),
        parent: titleOf(parent?.to),
        labels: labels?.to as string[],
        isOpen: open.has(id),
      }),
    ]),
  );
  const left = new Map(
    planned.map(({ title, parent, labels, status }, index) => [
      index,
      entry({ title, parent: planned[parent ?? -1]?.title ?? "", labels, isOpen: STATES[status].active }),
    ]),
  );
  const pair = (index: number, id: number, reworded = false): void => {
    known.set(index, { id, reworded });
    left.delete(index);
    earlier.delete(id);
  };

  const pairAlike = (places: Iterable<number>, keyOf: (one: Entry, parent: unknown) => string): void => {
    const byKey = Map.groupBy([...earlier].reverse(), ([id, old]) => keyOf(old, parentOf(id)));
    for (const index of places) {
      const [fresh, above] = [left.get(index), planned[index]?.parent ?? null];
      const alike = fresh && byKey.get(keyOf(fresh, above === null ? null : known.get(above)?.id));
      const [id, old] = alike?.at(-1) ?? [];
      if (!fresh || !old || id === undefined) continue;
      const isMoved = old.section !== fresh.section;
      if (isMoved && !mayStandFor({ old: traitsOf(old), fresh: traitsOf(fresh) })) continue;
      alike?.pop();
      pair(index, id, isMoved);
    }
  };
  pairAlike(left.keys(), (one) => `${one.title}\n${one.parent}\n${one.section}`);
  pairAlike(left.keys(), (one) => `${essenceOf(one.title)}\n${one.parent}\n${one.section}`);

  const olds = new Map(Array.from(earlier, ([id, old]) => [id, traitsOf(old)]));
  const mayCompareAll = left.size * earlier.size <= MOST_COMPARISONS;
  const depths: number[] = [];
  for (const { parent } of planned) depths.push(parent === null ? 0 : (depths[parent] ?? 0) + 1);
  // Parents come first, so that a child is known by its parent even when that was reworded.
  const levels = Map.groupBy(left.keys(), (index) => depths[index] ?? 0);
  for (const [, level] of [...levels].sort(([a], [b]) => a - b)) {
    pairAlike(level, (one, parent) => `${essenceOf(one.title)}\n${parent}`);
    pairAlike(level, (one) => essenceOf(one.title));
    for (const index of mayCompareAll ? level.filter((place) => left.has(place)) : []) {
      const fresh = traitsOf(left.get(index) as Entry);
      const id = earlier.keys().find((other) => isRewording({ old: olds.get(other) as Traits, fresh }));
      if (id !== undefined) pair(index, id, true);
    }
  }
  return known;
}

function entry(given: Omit<Entry, "section"> & { labels?: readonly string[] }): Entry {
  const { title, parent, labels = [], isOpen } = given;
  return { title, parent: essenceOf(parent), section: labels.slice(0, 2).join().toLowerCase(), isOpen };
}

/** What is left without its number, tags such as [P], and prerequisites, all of which plans shuffle. */
function essenceOf(title: string): string {
  const own = withoutReferences(nameOfItem(title)?.rest ?? title).replace(/\[(p|us\d+)\]/gi, "");
  return (own.toLowerCase().match(/[\p{L}\p{N}]+[+#]*/gu) ?? [title]).join(" ");
}

type Traits = { name?: string; words: Set<string>; isOpen: boolean };

function traitsOf({ title, isOpen }: Entry): Traits {
  return { name: nameOfItem(title)?.name, words: new Set(essenceOf(title).split(" ")), isOpen };
}

/** In doubt it is a new task: a copy is seen and cancelled, whereas work that a finished task absorbs is lost. */
function mayStandFor({ old, fresh }: { old: Traits; fresh: Traits }): boolean {
  return old.isOpen || !fresh.isOpen || (old.name !== undefined && old.name === fresh.name);
}

function isRewording({ old, fresh }: { old: Traits; fresh: Traits }): boolean {
  if (!mayStandFor({ old, fresh })) return false;
  const shared = old.words.intersection(fresh.words).size;
  const likeness = (2 * shared) / (old.words.size + fresh.words.size);
  if (old.name !== undefined && old.name === fresh.name) return likeness >= 0.5 || shared === old.words.size;
  return likeness > 0.8 || (shared >= 2 && shared === old.words.size && likeness >= 0.5);
}
