import { READINESS } from "../commands/tasks/readiness";
import { BLANK_TASK, fieldsWith, holdsOf, type Merged, TASK_FIELDS } from "../input/task-fields";
import { LIMITS } from "../input/values";
import { clip } from "../lib/clip";
import { subset, withoutUndefined } from "../lib/collections";
import { type Readiness, reached, STATES, type TaskRow } from "../model";
import type { Incoming, Provenance } from "./bundle";

export type PartialTask = Partial<Omit<TaskRow, keyof Readiness>> &
  Pick<TaskRow, "id" | "uid" | "title"> &
  Provenance;

/** Fields that a merge wins or loses together. The first stands for them all. */
export type Group<Key = string> = readonly [Key, ...Key[]];

const MERGED = fieldsWith("merge");

export const TASK_GROUPS: readonly Group<Merged>[] = [
  ["status", ...MERGED.filter((field) => field !== "status" && TASK_FIELDS[field].merge === "withStatus")],
  ...MERGED.filter((field) => TASK_FIELDS[field].merge === "alone").map((field): Group<Merged> => [field]),
];

/** The fields whose changes are in the history. */
export const RECORDED = MERGED.filter((field) => holdsOf(field) !== "time");

/** A whole row from what a source gave. The time that the status implies is taken from the last change. */
export function completeTask(task: PartialTask, now: string): Incoming<"tasks"> {
  const lastChange =
    task.updatedAt ?? task.doneAt ?? task.cancelledAt ?? task.submittedAt ?? task.blockedAt ?? task.claimedAt;
  const createdAt = task.createdAt ?? lastChange ?? now;
  const updatedAt = lastChange ?? createdAt;
  return {
    ...BLANK_TASK,
    ...reached(task.status ?? BLANK_TASK.status, updatedAt),
    ...withoutUndefined(task),
    ...subset(BLANK_TASK, READINESS),
    createdAt,
    updatedAt,
    undated: !task.createdAt,
    unversioned: !lastChange,
  };
}

/** The fields of each group whose leading field the source does not state. */
export function omittedFrom(states: (field: string) => boolean): Provenance["omitted"] {
  const omitted = TASK_GROUPS.filter(([leader]) => !states(leader)).flat();
  return omitted.length > 0 ? omitted : undefined;
}

/** Blocks a task that would otherwise be handed out, though it is not ready where it came from. */
export function holdBack(task: TaskRow, why: string | undefined): void {
  if (why && task.status === "pending")
    Object.assign(task, { status: "blocked", blockedAt: task.updatedAt, note: clip(`${why}.`, LIMITS.text) });
}

/** Adds to `reasons`, by id, the children of tasks that wait for something that no link can stand for. They would have waited too. */
export function withDescendants(
  reasons: Map<number, string>,
  all: readonly Pick<TaskRow, "id" | "status" | "parent">[],
): Map<number, string> {
  const active = reasons.size > 0 ? all.filter(({ status }) => STATES[status].active) : [];
  const [isActive, children] = [
    new Set(active.map(({ id }) => id)),
    Map.groupBy(active, ({ parent }) => parent),
  ];
  for (const [id, why] of reasons)
    for (const child of isActive.has(id) ? (children.get(id) ?? []) : [])
      if (!reasons.has(child.id)) reasons.set(child.id, why);
  return reasons;
}
