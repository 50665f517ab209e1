/**
 * Prerequisites and parents can wait for one another in a circle, which no work could ever end. To find one,
 * each task has two points: its start, which is its id, and its end, which is its id negated.
 */

import type { Db } from "../../db/queries";
import { invalid } from "../../errors";
import { findTaskRow } from "../find";
import { childIds, dependentIds } from "./links";

/** The task `id` has `other` in this field. */
export interface Link {
  id: number;
  field: "after" | "parent";
  other: number;
}

export interface Family {
  dependentsOf(id: number): readonly number[];
  childrenOf(id: number): readonly number[];
  parentOf(id: number): number | null;
}

export interface Step {
  point: number;
  /** Absent between a task's own start and end. */
  link?: Link;
}

/** The points that wait for this one. */
export function stepsFrom({ point, family }: { point: number; family: Family }): Step[] {
  const other = Math.abs(point);
  const starts = (ids: readonly number[], field: Link["field"]): Step[] =>
    ids.map((id) => ({ point: id, link: { id, field, other } }));
  if (point > 0) return [{ point: -point }, ...starts(family.childrenOf(other), "parent")];
  const parent = family.parentOf(other);
  const upwards: Step[] =
    parent === null ? [] : [{ point: -parent, link: { id: other, field: "parent", other: parent } }];
  return [...starts(family.dependentsOf(other), "after"), ...upwards];
}

export function describeLink({ id, field, other }: Link): string {
  return `#${id} ${field === "after" ? "after" : "under"} #${other}`;
}

/** Call it once the task's new links are stored. The refusal then undoes them. */
export function refuseCycle({ db, id }: { db: Db; id: number }): void {
  const family: Family = {
    dependentsOf: (of) => dependentIds({ db, id: of }),
    childrenOf: (of) => childIds({ db, id: of }),
    parentOf: (of) => findTaskRow({ db, id: of }).parent,
  };
  const cycle = cycleThrough({ origin: id, family }) ?? cycleThrough({ origin: -id, family });
  if (!cycle) return;
  if (cycle.every(({ field }) => field === "after")) {
    throw invalid(
      `That would make a cycle: ${[id, ...cycle.map(({ other }) => other)].map((step) => `#${step}`).join(" after ")}.`,
      "Remove one of these links first, with `pigeon update ID --remove-after ID`.",
    );
  }
  throw invalid(
    `That would make a cycle: ${cycle.map(describeLink).join(", ")}.`,
    'A parent waits for its children, and they wait for its prerequisites. `pigeon update ID` with `--remove-after ID` or `--parent ""` removes a link.',
  );
}

/** The links on the shortest way from `origin` back to itself. */
function cycleThrough({ origin, family }: { origin: number; family: Family }): Link[] | null {
  const cameFrom = new Map<number, Step | null>([[origin, null]]);
  for (const point of cameFrom.keys()) {
    for (const { point: next, link } of stepsFrom({ point, family })) {
      if (!cameFrom.has(next)) cameFrom.set(next, { point, link });
      if (next !== origin) continue;
      const cycle: Link[] = [];
      for (let step: Step | null | undefined = { point, link }; step; step = cameFrom.get(step.point))
        if (step.link) cycle.push(step.link);
      return cycle;
    }
  }
  return null;
}
