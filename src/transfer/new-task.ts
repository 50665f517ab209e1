import type { Provenance, Records, Row } from "./bundle";
import { TASK_GROUPS } from "./reconcile";

export type PartialTask = Partial<Omit<Row<"tasks">, "waitingFor">> &
  Pick<Row<"tasks">, "id" | "uid" | "title"> &
  Provenance;

/** A whole row from what a source gave. Times that the status implies are taken from the last change. */
export function completeTask(task: PartialTask, now: string): Records["tasks"][number] {
  const { status = "pending" } = task;
  const lastChange = task.updatedAt ?? task.doneAt ?? task.blockedAt ?? task.claimedAt;
  const createdAt = task.createdAt ?? lastChange ?? now;
  const updatedAt = lastChange ?? createdAt;
  return {
    id: task.id,
    uid: task.uid,
    status,
    priority: task.priority ?? "normal",
    title: task.title,
    url: task.url ?? null,
    claimedBy: task.claimedBy ?? null,
    blockedBy: task.blockedBy ?? null,
    labels: task.labels ?? "",
    after: task.after ?? [],
    waitingFor: [],
    createdAt,
    updatedAt,
    claimedAt: task.claimedAt ?? (status === "claimed" ? updatedAt : null),
    blockedAt: task.blockedAt ?? (status === "blocked" ? updatedAt : null),
    doneAt: task.doneAt ?? (status === "done" ? updatedAt : null),
    plan: task.plan ?? null,
    note: task.note ?? null,
    anonymous: task.anonymous,
    undated: !task.createdAt,
    unversioned: !lastChange,
    origin: task.origin,
    omitted: task.omitted,
    absentBlockers: task.absentBlockers,
  };
}

/** The fields of each group whose leading field the source does not state. */
export function omittedFrom(states: (field: string) => boolean): Provenance["omitted"] {
  const omitted = TASK_GROUPS.filter(([leader]) => !states(leader)).flat();
  return omitted.length > 0 ? (omitted as Provenance["omitted"]) : undefined;
}
