import { diff, justAfter, laterThan } from "../../commands/events/record";
import { findTaskRow } from "../../commands/find";
import { linksClosingCycles } from "../../commands/tasks/break-cycles";
import { describeLink, type Link } from "../../commands/tasks/cycles";
import { hasReadiness, READINESS, readinessAmong, readinessEvent } from "../../commands/tasks/readiness";
import { taskColumns } from "../../commands/tasks/rows";
import { type Db, scan } from "../../db/queries";
import { type Counted, RecordSpool } from "../../db/spool";
import { PATH_LIMITS } from "../../input/paths";
import { subset } from "../../lib/collections";
import { SkipList, type Skipped } from "../../lib/skip-list";
import type { Incoming, Row } from "../bundle";
import { TASK_GROUPS } from "../new-task";
import { linkAbsent } from "./absent";
import { explainNewTask, explainTwin } from "./explain";
import type { History } from "./history";
import type { Arriving } from "./matching";
import { type Conflict, differs, reconcile } from "./reconcile";
import { mergeSet } from "./sets";

type Task = Row<"tasks">;
/** All that readiness and cycles depend on. */
const OUTLINE = ["id", "uid", "status", "after", "parent", "updatedAt", ...READINESS] as const;
type Outline = Pick<Task, (typeof OUTLINE)[number]>;

export interface TaskMerge {
  added: Counted<Task>;
  updated: Counted<Task>;
  /** Unchanged, but for what they are waiting for. */
  refreshed: Outline[];
  skipped: Skipped[];
}

export function mergeTasks(options: {
  db: Db;
  incoming: Arriving<"tasks">;
  mayLackRelatives: boolean;
  history: History;
}): TaskMerge {
  const { db, incoming, history } = options;
  const skipped = new SkipList();
  const local = scan(db, taskColumns(...OUTLINE));
  const before = new Map(local.map((task) => [task.id, task]));
  const after = new Map(before);
  const link = options.mayLackRelatives ? linkAbsent(before.values(), incoming, skipped) : (): void => {};
  const linked = (index: number): Incoming<"tasks"> => {
    const task = incoming.at(index);
    link(task);
    return task;
  };
  const [added, merged] = [[] as number[], new RecordSpool<Task>()];
  const mergedAt = new Map<number, number>();
  let latestChange = "";
  for (let index = 0; index < incoming.length; index++) {
    const task = linked(index);
    if (task.updatedAt > latestChange) latestChange = task.updatedAt;
    if (!before.has(task.id)) {
      explainNewTask(task, history);
      added.push(index);
      after.set(task.id, subset(task, OUTLINE));
    } else if (!task.anonymous) {
      const twin = findTaskRow({ db, id: task.id });
      const { record, conflicts } = mergeTwins(twin, task, history);
      const whole = withPathsOfBoth(record, task, history);
      history.report("tasks", twin, record.updatedAt, conflicts);
      if (whole === twin) continue;
      mergedAt.set(task.id, merged.push(whole));
      after.set(task.id, subset(whole, OUTLINE));
    }
  }
  breakCycles(after, "parent", history, skipped);
  breakCycles(after, "after", history, skipped);

  const readinessOfTask = readinessAmong(after);
  const [updated, refreshed] = [[] as number[], [] as Outline[]];
  for (const [id, old] of before) {
    const task = after.get(id) as Outline;
    const readiness = readinessOfTask(task);
    if (task !== old) updated.push(id);
    else if (!hasReadiness({ task, readiness })) {
      refreshed.push({ ...task, ...readiness });
      const change = readinessEvent({ task, readiness });
      if (!change || history.mentions("taskId", id)) continue;
      const at = laterThan({ previous: task.updatedAt, now: latestChange });
      history.explain(`${task.uid} ${at}`, { ...change, at });
    }
  }
  const settled = (keys: number[], read: (key: number) => Task): Counted<Task> => ({
    length: keys.length,
    *[Symbol.iterator](): Generator<Task> {
      for (const task of keys.values().map(read)) {
        const outline = after.get(task.id) as Outline;
        yield Object.assign(task, outline, readinessOfTask(outline));
      }
    },
  });
  return {
    added: settled(added, linked),
    updated: settled(updated, (id) =>
      mergedAt.has(id) ? merged.at(mergedAt.get(id) as number) : findTaskRow({ db, id }),
    ),
    refreshed,
    skipped: skipped.list(),
  };
}

/** Returns `twin` itself when nothing changes. */
function mergeTwins(
  twin: Task,
  given: Incoming<"tasks">,
  history: History,
): { record: Task; conflicts: Conflict[] } {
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
  outlines: Map<number, Outline>,
  field: Link["field"],
  history: History,
  skipped: SkipList,
): void {
  const noun = field === "after" ? "prerequisite" : "parent";
  const why = "it would close a cycle";
  for (const [id, dropped] of Map.groupBy(
    linksClosingCycles({ nodes: outlines.values(), field }),
    (link) => link.id,
  )) {
    const task = outlines.get(id) as Outline;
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
    outlines.set(id, { ...task, ...patch, updatedAt: at });
    for (const link of dropped) skipped.add(noun, why, describeLink(link));
  }
}
