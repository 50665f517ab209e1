import { and, eq } from "drizzle-orm";
import type { Db } from "../../db/queries";
import { events } from "../../db/schema/events";
import type { PlannedTask } from "../../input/plan/read";
import { withoutReferences } from "../../input/plan/references";
import { nameOfItem } from "../../input/plan/wording";
import type { Changes } from "../../model";

/** Recognises the tasks that an earlier run made from the same plan, whatever agents have done to them since. */

interface Entry {
  title: string;
  /** The titles and headings above it, which tell "Write tests" from "Write tests". */
  place: string;
}

export interface Known {
  id: number;
  /** The file now words it otherwise. */
  reworded: boolean;
}

/** Comparing every leftover with every other is kept to a size at which it is quick. */
const MOST_COMPARISONS = 1_000_000;

/** By the place of the planned task. The history is asked, since it has each title as the file gave it. */
export function findKnown(options: {
  db: Db;
  origin: string;
  planned: readonly PlannedTask[];
}): Map<number, Known> {
  const { db, origin, planned } = options;
  const added = db
    .select({ id: events.taskId, changes: events.changes })
    .from(events)
    .where(and(eq(events.text, origin), eq(events.kind, "added")))
    .orderBy(events.id)
    .all();
  const known = new Map<number, Known>();
  if (added.length === 0) return known;
  const stated = new Map(added.map(({ id, changes }) => [id as number, JSON.parse(changes) as Changes]));
  const titleOf = (id: unknown): string => String(stated.get(id as number)?.title?.to ?? "");
  const parentOf = (id: number): unknown => {
    const parent = stated.get(id)?.parent?.to;
    return stated.has(parent as number) ? parent : null;
  };
  const earlier = new Map(
    Array.from(stated, ([id, { labels, parent }]) => [
      id,
      entry({ title: titleOf(id), parent: titleOf(parent?.to), labels: labels?.to as string[] }),
    ]),
  );
  const left = new Map(
    planned.map(({ title, parent, labels }, index) => [
      index,
      entry({ title, parent: planned[parent ?? -1]?.title ?? "", labels }),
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
      const parent = above === null ? null : known.get(above)?.id;
      const [id] = (fresh && byKey.get(keyOf(fresh, parent))?.pop()) ?? [];
      if (id !== undefined) pair(index, id);
    }
  };
  pairAlike(left.keys(), (one) => one.title + one.place);
  pairAlike(left.keys(), (one) => essenceOf(one.title) + one.place);

  const olds = new Map(Array.from(earlier, ([id, old]) => [id, traitsOf(old.title)]));
  const mayCompareAll = left.size * earlier.size <= MOST_COMPARISONS;
  const depths: number[] = [];
  for (const { parent } of planned) depths.push(parent === null ? 0 : (depths[parent] ?? 0) + 1);
  // Parents come first, so that a child is known by its parent even when that was reworded.
  const levels = Map.groupBy(left.keys(), (index) => depths[index] ?? 0);
  for (const [, level] of [...levels].sort(([a], [b]) => a - b)) {
    pairAlike(level, (one, parent) => `${essenceOf(one.title)}\n${parent}`);
    pairAlike(level, (one) => essenceOf(one.title));
    for (const index of mayCompareAll ? level.filter((place) => left.has(place)) : []) {
      const fresh = traitsOf(left.get(index)?.title ?? "");
      const id = earlier.keys().find((other) => isRewording({ old: olds.get(other) as Traits, fresh }));
      if (id !== undefined) pair(index, id, true);
    }
  }
  return known;
}

function entry({
  title,
  parent,
  labels = [],
}: {
  title: string;
  parent: string;
  labels?: readonly string[];
}): Entry {
  return { title, place: `\n${essenceOf(parent)}\n${labels.slice(0, 2).join().toLowerCase()}` };
}

/** What is left without its number, tags such as [P], and prerequisites, all of which plans shuffle. */
function essenceOf(title: string): string {
  const own = withoutReferences(nameOfItem(title)?.rest ?? title).replace(/\[(p|us\d+)\]/gi, "");
  return (own.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [title]).join(" ");
}

type Traits = { name?: string; words: Set<string> };

function traitsOf(title: string): Traits {
  return { name: nameOfItem(title)?.name, words: new Set(essenceOf(title).split(" ")) };
}

/** In doubt it is a new task: a copy is seen and cancelled, whereas work that was never added is lost. */
function isRewording({ old, fresh }: { old: Traits; fresh: Traits }): boolean {
  const shared = old.words.intersection(fresh.words).size;
  const likeness = (2 * shared) / (old.words.size + fresh.words.size);
  if (old.name !== undefined && old.name === fresh.name) return likeness >= 0.5 || shared === old.words.size;
  return likeness > 0.8 || (shared >= 2 && shared === old.words.size && likeness >= 0.5);
}
