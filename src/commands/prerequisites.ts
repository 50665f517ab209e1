import { sql } from "drizzle-orm";
import type { Db } from "../db/connection";
import { among, updateRow } from "../db/rows";
import { tasks } from "../db/schema/tasks";
import { invalid } from "../errors";
import { unique } from "../input/types";
import type { Ref } from "../input/values";
import type { Changes, Task } from "../model";
import type { Context } from "./operation";
import { type Author, recordEvent } from "./record";
import { findTask, selectTasks } from "./task-rows";

/** `links` is named directly, to keep its schema off the start-up path. */

export type Prerequisites = Pick<Task, "after" | "waitingFor">;

export function resolvePrerequisites(options: Context & { refs: readonly Ref[] }): Prerequisites {
  const found = options.refs.map((id) => findTask({ ...options, id })).sort((a, b) => a.id - b.id);
  const idsOf = (some: Task[]): number[] => unique(some.map((task) => task.id));
  return { after: idsOf(found), waitingFor: idsOf(found.filter((task) => task.status !== "done")) };
}

export function storeLinks(options: { db: Db; id: number; after: readonly number[] }): void {
  const { db, id, after } = options;
  db.run(sql`delete from links where taskId = ${id}`);
  db.run(
    sql`insert into links (taskId, afterId) select ${id}, value from json_each(${JSON.stringify(after)})`,
  );
}

export function dependentsOf(options: Context & { id: number }): Task[] {
  const ids = dependentIds(options);
  return ids.length > 0 ? selectTasks({ ...options, where: among(tasks.id, ids) }) : [];
}

/** Tells the dependents that `task` was finished or reopened, and returns those that are now ready to claim. */
export function updateDependents(options: Context & { task: Task; author: Author }): Task[] {
  const { db, now, project, task } = options;
  return dependentsOf({ ...options, id: task.id }).flatMap((dependent) => {
    const isUnfinished = (id: number): boolean =>
      id === task.id ? task.status !== "done" : dependent.waitingFor.includes(id);
    const waitingFor = dependent.after.filter(isUnfinished);
    updateRow(db, tasks, dependent.id, { waitingFor });
    const change = readinessChange({ task: dependent, waitingFor });
    if (change) recordEvent({ db, now, project, author: { by: options.author.by }, ...change });
    return change?.kind === "freed" ? { ...dependent, waitingFor } : [];
  });
}

/** The event for a pending task that `waitingFor` makes ready, or no longer ready. */
export function readinessChange(options: {
  task: Pick<Task, "id" | "status" | "waitingFor">;
  waitingFor: number[];
}): { kind: "freed" | "held"; taskId: number; changes: Changes } | null {
  const { task, waitingFor } = options;
  const ready = waitingFor.length === 0;
  if (task.status !== "pending" || ready === (task.waitingFor.length === 0)) return null;
  return {
    kind: ready ? "freed" : "held",
    taskId: task.id,
    changes: { waitingFor: { from: task.waitingFor, to: waitingFor } },
  };
}

export function refuseCycle(options: { db: Db; id: number; after: readonly number[] }): void {
  const cycle = findCycle(options);
  if (!cycle) return;
  const path = cycle.map((id) => `#${id}`).join(" after ");
  throw invalid(
    `That would make a cycle: ${path}.`,
    "Remove one of these links first, with `pigeon update ID --after`.",
  );
}

/** The shortest chain of prerequisites from `id` back to itself, if `after` would close one. */
function findCycle(options: { db: Db; id: number; after: readonly number[] }): number[] | null {
  const { db, id, after } = options;
  // Walks outwards from `id` through its dependents, noting how each was reached.
  const reachedFrom = new Map<number, number | null>([[id, null]]);
  for (const current of reachedFrom.keys()) {
    if (after.includes(current)) {
      const cycle = [id];
      for (let step: number | null = current; step !== null; step = reachedFrom.get(step) ?? null)
        cycle.push(step);
      return cycle;
    }
    for (const next of dependentIds({ db, id: current })) {
      if (!reachedFrom.has(next)) reachedFrom.set(next, current);
    }
  }
  return null;
}

function dependentIds({ db, id }: { db: Db; id: number }): number[] {
  return db.values<[number]>(sql`select taskId from links where afterId = ${id}`).map(([taskId]) => taskId);
}
