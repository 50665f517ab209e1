import { laterThan } from "../commands/record";
import type { Changes } from "../model";
import type { Records, Row, Skipped } from "./bundle";
import { linksClosingCycles } from "./cycles";
import type { History } from "./history";
import { type Conflict, differs, historyValue, reconcile, TASK_GROUPS, unexplained } from "./reconcile";

type Task = Row<"tasks">;
type Incoming = Records["tasks"][number];

export interface TaskMerge {
  added: Task[];
  updated: Task[];
  /** Unchanged, but for what they are waiting for. */
  refreshed: Task[];
  conflicts: (Conflict & { id: number })[];
  skipped: Skipped[];
}

const RECORDED_FIELDS = TASK_GROUPS.flat().filter((field) => !field.endsWith("At")) as (keyof Task)[];

/** `incoming` already has the queue's ids. */
export function mergeTasks(
  local: readonly Task[],
  incoming: readonly Incoming[],
  history: History,
): TaskMerge {
  const before = new Map(local.map((task) => [task.id, task]));
  const after = new Map(before);
  const conflicts: TaskMerge["conflicts"] = [];
  for (const task of incoming) {
    const twin = before.get(task.id);
    if (!twin) {
      introduce(task, history);
      after.set(task.id, task);
    } else if (!task.anonymous) {
      const merged = mergeTwins(twin, task, history);
      after.set(task.id, merged.record);
      conflicts.push(...merged.conflicts.map((conflict) => ({ id: task.id, ...conflict })));
    }
  }

  const skipped = breakCycles(after, history);
  const merge: TaskMerge = { added: [], updated: [], refreshed: [], conflicts, skipped };
  for (const task of after.values()) {
    const old = before.get(task.id);
    const waitingFor = task.after.filter((id) => after.get(id)?.status !== "done");
    if (!old) merge.added.push(Object.assign(task, { waitingFor }));
    else if (task !== old) merge.updated.push({ ...task, waitingFor });
    else if (waitingFor.join() !== old.waitingFor.join()) merge.refreshed.push({ ...task, waitingFor });
  }
  return merge;
}

/** Gives a task that has no history an entry with its values. */
function introduce(task: Incoming, history: History): void {
  if (history.incoming("taskId", task.id).some(({ kind }) => kind === "added" || kind === "imported")) return;
  const changes: Changes = {};
  for (const field of RECORDED_FIELDS) {
    const value = task[field];
    if (value && (field !== "after" || task.after.length > 0))
      changes[field] = { from: null, to: historyValue(field, value) };
  }
  const text = task.origin ? `From ${task.origin}` : null;
  history.explain(`${task.uid} ${task.updatedAt}`, {
    kind: "imported",
    at: task.updatedAt,
    taskId: task.id,
    text,
    changes,
  });
}

/** Returns `twin` itself when nothing changes. */
function mergeTwins(twin: Task, task: Incoming, history: History): { record: Task; conflicts: Conflict[] } {
  const newest = !task.unversioned && task.updatedAt > twin.updatedAt ? task.updatedAt : twin.updatedAt;
  let merged = { record: twin, conflicts: [] as Conflict[] };
  if (differs(TASK_GROUPS, twin, task)) {
    const local = { record: twin, history: history.local("taskId", twin.id) };
    const stated = { record: task, history: history.incoming("taskId", twin.id) };
    const { at, changes, basis } = unexplained(TASK_GROUPS, stated, local.history);
    const seed = `${twin.uid} ${at} ${JSON.stringify(changes)}`;
    const news =
      Object.keys(changes).length > 0
        ? [history.explain(seed, { kind: "imported", at, taskId: twin.id, changes })]
        : [];
    merged = reconcile(TASK_GROUPS, local, { record: task, history: [...basis, ...news] });
  }
  const changed = newest !== twin.updatedAt || differs(TASK_GROUPS, twin, merged.record);
  return { record: changed ? { ...merged.record, updatedAt: newest } : twin, conflicts: merged.conflicts };
}

function breakCycles(tasks: Map<number, Task>, history: History): Skipped[] {
  return Array.from(linksClosingCycles(tasks), ([id, dropped]) => {
    const task = tasks.get(id) as Task;
    const at = laterThan({ previous: task.updatedAt, now: "" });
    const after = task.after.filter((other) => !dropped.includes(other));
    const why = "it would close a cycle";
    const changes = { after: { from: task.after, to: after } };
    history.explain(`${task.uid} ${at}`, {
      kind: "updated",
      at,
      taskId: id,
      text: `A merge dropped a prerequisite: ${why}.`,
      changes,
    });
    tasks.set(id, { ...task, after, updatedAt: at });
    return { what: `#${id} after ${dropped.map((other) => `#${other}`).join(", ")}`, why };
  });
}
