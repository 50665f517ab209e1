/** Works out which tasks are ready, and keeps that stored. */

import { count, eq, sql } from "drizzle-orm";
import { among, type Db, preparedOnce } from "../../db/queries";
import { tasks } from "../../db/schema/tasks";
import { LIMITS } from "../../input/values";
import { ascending, subset, unique } from "../../lib/collections";
import {
  ACTIVE_STATUSES,
  type Changes,
  isHeldUp,
  type Readiness,
  type Status,
  type Task,
  type TaskRow,
} from "../../model";
import { type Author, diff, recordEvent } from "../events/record";
import { findTaskRow } from "../find";
import type { Context } from "../operation";
import { childIds } from "./links";
import { tasksById } from "./rows";

export type Linked = Pick<Task, "id" | "status" | "after" | "parent">;

export const READINESS = ["waitingFor", "childrenOpen", "childrenDone"] as const;

const selectStatuses = preparedOnce((db) =>
  db
    .select({ id: tasks.id, status: tasks.status })
    .from(tasks)
    .where(among(tasks.id, sql.placeholder("ids")))
    .prepare(),
);
const countChildren = preparedOnce((db) =>
  db
    .select({ status: tasks.status, count: count() })
    .from(tasks)
    .where(eq(tasks.parent, sql.placeholder("id")))
    .groupBy(tasks.status)
    .prepare(),
);

/** The definition. `inherited` is what the parent waits for. */
function readinessFrom(options: {
  after: readonly number[];
  statusOf: (id: number) => Status | undefined;
  inherited?: readonly number[];
  children: readonly { status: Status; count?: number }[];
}): Readiness {
  const { after, statusOf, inherited = [], children } = options;
  const childrenIn = (statuses: readonly Status[]): number =>
    children.reduce((sum, { status, count = 1 }) => (statuses.includes(status) ? sum + count : sum), 0);
  const unfinished = unique([...after.filter((id) => statusOf(id) !== "done"), ...inherited]);
  return {
    // Cut, so that a deep tree cannot make it grow without bound. It is empty only when nothing is left.
    waitingFor: unfinished.sort(ascending).slice(0, LIMITS.ids),
    childrenOpen: childrenIn(ACTIVE_STATUSES),
    childrenDone: childrenIn(["done"]),
  };
}

/** From the queue, trusting what is stored for the task's parent. A task that is yet to be added has no id. */
export function readinessOf({
  db,
  task,
}: {
  db: Db;
  task: Pick<Task, "after" | "parent"> & { id?: number };
}): Readiness {
  const { id, after, parent } = task;
  const prerequisites = after.length > 0 ? selectStatuses(db).all({ ids: JSON.stringify(after) }) : [];
  const statuses = new Map(prerequisites.map((other) => [other.id, other.status]));
  return readinessFrom({
    after,
    statusOf: (other) => statuses.get(other),
    inherited: parent === null ? [] : findTaskRow({ db, id: parent }).waitingFor,
    children: id === undefined ? [] : countChildren(db).all({ id }),
  });
}

/** For all of a queue's tasks at once, trusting nothing that is stored. */
export function readinessAmong(all: ReadonlyMap<number, Linked>): (task: Linked) => Readiness {
  const childrenOf = Map.groupBy(all.values(), ({ parent }) => parent);
  const ofParents = new Map<number | null, Readiness>();
  const readiness = ({ id, after, parent }: Linked): Readiness =>
    readinessFrom({
      after,
      statusOf: (other) => all.get(other)?.status,
      inherited: ofParents.get(parent)?.waitingFor,
      children: childrenOf.get(id) ?? [],
    });
  // From the top down: the loop also visits the parents that it appends.
  const parents: (number | null)[] = [null];
  for (const parent of parents) {
    for (const task of childrenOf.get(parent) ?? []) {
      if (!childrenOf.has(task.id)) continue;
      ofParents.set(task.id, readiness(task));
      parents.push(task.id);
    }
  }
  return readiness;
}

/** Brings these tasks and their descendants up to date, and returns those that have become ready. */
export function refreshReadiness(
  options: Context & { ids: readonly (number | null)[]; author: Author },
): Task[] {
  const { db, now } = options;
  const changed = new Map<number, { task: TaskRow; readiness: Readiness }>();
  const waiting = new Set(options.ids);
  for (const id of waiting) {
    waiting.delete(id);
    if (id === null) continue;
    const task = findTaskRow({ db, id });
    const readiness = readinessOf({ db, task });
    if (hasReadiness({ task, readiness })) continue;
    storeReadiness({ db, id, ...readiness });
    changed.set(id, { task: changed.get(id)?.task ?? task, readiness });
    if (readiness.waitingFor.join() !== task.waitingFor.join())
      for (const child of childIds({ db, id })) waiting.add(child);
  }
  const freed = [...changed.values()].flatMap((change) => {
    const event = readinessEvent(change);
    if (event) recordEvent({ db, now, author: { by: options.author.by }, ...event });
    return event?.kind === "freed" ? event.taskId : [];
  });
  return tasksById({ ...options, ids: freed });
}

export function hasReadiness({ task, readiness }: { task: Readiness; readiness: Readiness }): boolean {
  return READINESS.every((key) => String(task[key]) === String(readiness[key]));
}

export function storeReadiness(options: Readiness & { db: Db; id: number }): void {
  options.db.update(tasks).set(subset(options, READINESS)).where(eq(tasks.id, options.id)).run();
}

/** The event for a pending task that `readiness` makes ready, or no longer ready. */
export function readinessEvent(options: {
  task: Pick<Task, "id" | "status"> & Readiness;
  readiness: Readiness;
}): { kind: "freed" | "held"; taskId: number; changes: Changes } | null {
  const { task, readiness } = options;
  if (task.status !== "pending" || isHeldUp(task) === isHeldUp(readiness)) return null;
  const changes = diff({ before: task, after: subset(readiness, ["waitingFor", "childrenOpen"]) });
  return { kind: isHeldUp(readiness) ? "held" : "freed", taskId: task.id, changes };
}
