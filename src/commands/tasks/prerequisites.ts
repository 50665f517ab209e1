import { eq, sql } from "drizzle-orm";
import { among, type Db, placeholders, preparedOnce } from "../../db/queries";
import { links } from "../../db/schema/derived";
import { tasks } from "../../db/schema/tasks";
import { invalid } from "../../errors";
import type { Ref } from "../../input/values";
import { ascending, unique } from "../../lib/collections";
import { type Changes, type Task, waitingForOf } from "../../model";
import { type Author, recordEvent } from "../events/record";
import type { Context } from "../operation";
import { findTask, tasksById } from "./rows";

export type Prerequisites = Pick<Task, "after" | "waitingFor">;

const deleteLinks = preparedOnce((db) =>
  db
    .delete(links)
    .where(eq(links.taskId, sql.placeholder("id")))
    .prepare(),
);
const insertLink = preparedOnce((db) => db.insert(links).values(placeholders(links)).prepare());
const selectDependents = preparedOnce((db) =>
  db
    .select({ id: links.taskId })
    .from(links)
    .where(eq(links.afterId, sql.placeholder("id")))
    .prepare(),
);

export function resolvePrerequisites(options: Context & { refs: readonly Ref[] }): Prerequisites {
  const statuses = new Map(
    options.refs.map((id) => findTask({ ...options, id })).map(({ id, status }) => [id, status]),
  );
  const after = [...statuses.keys()].sort(ascending);
  return { after, waitingFor: waitingForOf(after, (id) => statuses.get(id)) };
}

export function storeLinks({ db, id, after }: { db: Db; id: number; after: readonly number[] }): void {
  deleteLinks(db).run({ id });
  for (const afterId of after) insertLink(db).run({ taskId: id, afterId });
}

export function storeWaitingFor({ db, id, waitingFor }: { db: Db; id: number; waitingFor: number[] }): void {
  db.update(tasks).set({ waitingFor }).where(eq(tasks.id, id)).run();
}

export function dependentsOf(options: Context & { id: number }): Task[] {
  return tasksById({ ...options, ids: dependentIds(options) });
}

/** Tells the dependents that `task` was finished or reopened, and returns those that are now ready to claim. */
export function updateDependents(options: Context & { task: Task; author: Author }): Task[] {
  const { db, now, project, task } = options;
  const dependents = dependentsOf({ db, now, project, id: task.id });
  if (dependents.length === 0) return [];
  const prerequisites = db
    .select({ id: tasks.id, status: tasks.status })
    .from(tasks)
    .where(among(tasks.id, unique(dependents.flatMap(({ after }) => after))))
    .all();
  const statuses = new Map(prerequisites.map(({ id, status }) => [id, status]));
  return dependents.flatMap((dependent) => {
    const waitingFor = waitingForOf(dependent.after, (id) => statuses.get(id));
    storeWaitingFor({ db, id: dependent.id, waitingFor });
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
    "Remove one of these links first, with `pigeon update ID --remove-after ID`.",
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
  return selectDependents(db)
    .all({ id })
    .map((row) => row.id);
}
