import { diff, justAfter, laterThan } from "../../commands/events/record";
import { linksClosingCycles } from "../../commands/tasks/break-cycles";
import { describeLink, type Link } from "../../commands/tasks/cycles";
import { hasReadiness, readinessAmong, readinessEvent } from "../../commands/tasks/readiness";
import { PATH_LIMITS } from "../../input/paths";
import { ascending, unique } from "../../lib/collections";
import { SkipList, type Skipped } from "../../lib/skip-list";
import type { Records, Row } from "../bundle";
import { holdWithDescendants, TASK_GROUPS } from "../new-task";
import { explainNewTask, explainTwin } from "./explain";
import type { History } from "./history";
import { type Conflict, differs, reconcile } from "./reconcile";
import { mergeSet } from "./sets";

type Task = Row<"tasks">;
type Incoming = Records["tasks"][number];

export interface TaskMerge {
  added: Task[];
  updated: Task[];
  /** Unchanged, but for what they are waiting for. */
  refreshed: Task[];
  skipped: Skipped[];
}

/** `incoming` already has the queue's ids. */
export function mergeTasks(
  local: readonly Task[],
  incoming: readonly Incoming[],
  history: History,
): TaskMerge {
  const skipped = new SkipList();
  linkAbsent(local, incoming, skipped);
  const before = new Map(local.map((task) => [task.id, task]));
  const after = new Map(before);
  for (const task of incoming) {
    const twin = before.get(task.id);
    if (!twin) {
      explainNewTask(task, history);
      after.set(task.id, task);
    } else if (!task.anonymous) {
      const merged = mergeTwins(twin, task, history);
      after.set(task.id, withPathsOfBoth(merged.record, task, history));
      history.report("tasks", twin, merged.record.updatedAt, merged.conflicts);
    }
  }
  breakCycles(after, "parent", history, skipped);
  breakCycles(after, "after", history, skipped);
  const readinessOfTask = readinessAmong(after);

  const merge: TaskMerge = { added: [], updated: [], refreshed: [], skipped: skipped.list() };
  let latestChange: string | undefined;
  for (const task of after.values()) {
    const old = before.get(task.id);
    const readiness = readinessOfTask(task);
    if (!old) merge.added.push(Object.assign(task, readiness));
    else if (task !== old) merge.updated.push({ ...task, ...readiness });
    else if (!hasReadiness({ task, readiness })) {
      merge.refreshed.push({ ...task, ...readiness });
      const change = readinessEvent({ task, readiness });
      if (!change || history.mentions("taskId", task.id)) continue;
      latestChange ??=
        incoming
          .map(({ updatedAt }) => updatedAt)
          .sort()
          .at(-1) ?? "";
      const at = laterThan({ previous: task.updatedAt, now: latestChange });
      history.explain(`${task.uid} ${at}`, { ...change, at });
    }
  }
  return merge;
}

/** A partial export can name a blocker or a parent that an earlier import brought. */
function linkAbsent(local: readonly Task[], incoming: readonly Incoming[], skipped: SkipList): void {
  let idByUid: Map<string, number> | undefined;
  const find = (noun: string, { uid, link }: { uid: string; link: string }): number | undefined => {
    idByUid ??= new Map(local.map((known) => [known.uid, known.id]));
    if (!idByUid.has(uid)) skipped.add(noun, "the other issue is in neither the file nor the queue", link);
    return idByUid.get(uid);
  };
  const held = new Map<Task, string>();
  for (const task of incoming) {
    if (task.absentParent) task.parent = find("parent link", task.absentParent) ?? null;
    for (const blocker of task.absentBlockers ?? []) {
      const id = find("blocking link", blocker);
      if (id !== undefined) task.after = unique([...task.after, id]).sort(ascending);
      else if (blocker.holds) held.set(task, `It waits for an issue that was not imported: ${blocker.link}`);
    }
  }
  holdWithDescendants(held, incoming);
}

/** Returns `twin` itself when nothing changes. */
function mergeTwins(twin: Task, given: Incoming, history: History): { record: Task; conflicts: Conflict[] } {
  const task = given.omitted
    ? { ...given, ...Object.fromEntries(given.omitted.map((field) => [field, twin[field]])) }
    : given;
  if (task.updatedAt === twin.updatedAt && !differs(TASK_GROUPS, twin, task))
    return { record: twin, conflicts: [] };
  const local = history.local("taskId", twin.id);
  const incoming = explainTwin(task, twin, local, history);
  const { record, conflicts } = reconcile(
    TASK_GROUPS,
    { record: twin, history: local },
    { record: task, history: incoming },
  );
  const differed = differs(TASK_GROUPS, twin, record);
  // The next edit here must come after everything that has been merged.
  const times = [
    twin.updatedAt,
    task.unversioned ? "" : task.updatedAt,
    ...(differed ? incoming.flatMap(timeOfEdit) : []),
  ];
  const latest = times.sort().at(-1) ?? twin.updatedAt;
  // `--if-unchanged` relies on one time never standing for two contents, on either side.
  const isTaken =
    (latest === twin.updatedAt && differed) ||
    (latest === task.updatedAt && !task.unversioned && differs(TASK_GROUPS, task, record));
  const updatedAt = isTaken ? justAfter(latest) : latest;
  return { record: differed || updatedAt !== twin.updatedAt ? { ...record, updatedAt } : twin, conflicts };
}

function withPathsOfBoth(twin: Task, task: Task, history: History): Task {
  if (Bun.deepEquals(twin.paths, task.paths)) return twin;
  const paths = mergeSet(
    "paths",
    { items: twin.paths, history: history.local("taskId", twin.id) },
    { items: task.paths, history: history.incoming("taskId", twin.id) },
  ).slice(0, PATH_LIMITS.paths);
  return Bun.deepEquals(paths, twin.paths) ? twin : { ...twin, paths };
}

function timeOfEdit({ kind, at }: Row<"events">): string[] {
  return kind === "imported" || kind === "updated" ? [at] : [];
}

function breakCycles(
  tasks: Map<number, Task>,
  field: Link["field"],
  history: History,
  skipped: SkipList,
): void {
  const noun = field === "after" ? "prerequisite" : "parent";
  const why = "it would close a cycle";
  for (const [id, dropped] of Map.groupBy(
    linksClosingCycles({ nodes: tasks.values(), field }),
    (link) => link.id,
  )) {
    const task = tasks.get(id) as Task;
    const at = justAfter(task.updatedAt);
    const patch =
      field === "after"
        ? { after: task.after.filter((other) => !dropped.some((link) => link.other === other)) }
        : { parent: null };
    const changes = diff({ before: task, after: patch });
    history.explain(`${task.uid} ${at}`, {
      kind: "updated",
      at,
      taskId: id,
      text: `A merge dropped a ${noun}: ${why}.`,
      changes,
    });
    tasks.set(id, { ...task, ...patch, updatedAt: at });
    for (const link of dropped) skipped.add(noun, why, describeLink(link));
  }
}
