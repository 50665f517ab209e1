import { and, eq, getTableColumns, inArray, lte, type SQL, sql } from "drizzle-orm";
import { among, narrow, type Selection } from "../../db/queries";
import { isActive, isReady, tasks, urgency } from "../../db/schema/tasks";
import { required } from "../../input/fields";
import { timeBefore } from "../../input/time";
import { type Ref, ref } from "../../input/values";
import { subset } from "../../lib/collections";
import { namesFor, type Task, type TaskRow } from "../../model";
import { findTaskRow } from "../find";
import type { Context } from "../operation";
import { sessionStates } from "../sessions";
import { isOver } from "./blockers";

export const taskId = required(ref, "The task's id or uid", { role: "task" });

export function selectTasks(options: Context & Selection): Task[] {
  return narrow(options.db.select().from(tasks).$dynamic(), options, tasks.id).all().map(taskReader(options));
}

export function taskColumns<Key extends keyof TaskRow>(
  ...keys: Key[]
): Pick<(typeof tasks)["_"]["columns"], Key> {
  return subset(getTableColumns(tasks), keys);
}

export function tasksById(options: Context & { ids: readonly number[] }): Task[] {
  return options.ids.length > 0 ? selectTasks({ ...options, where: among(tasks.id, options.ids) }) : [];
}

export function findTask(options: Context & { id: Ref }): Task {
  return taskReader(options)(findTaskRow(options));
}

export function ordering(order: "oldest" | "priority" | "ready" = "oldest"): SQL | undefined {
  if (order === "ready") return sql`not (${isReady}), ${urgency}, ${tasks.id}`;
  return order === "priority" ? sql`${urgency}, ${tasks.id}` : undefined;
}

export function meantFor(name: string): SQL {
  return inArray(tasks.assignee, namesFor(name));
}

export function openChildrenOf(options: Context & { task: Task; limit: number }): Task[] {
  return selectTasks({ ...options, where: and(eq(tasks.parent, options.task.id), isActive) });
}

/** Claims with no activity since `time`. */
export function idleSince(time: string): SQL | undefined {
  return and(eq(tasks.status, "claimed"), lte(tasks.updatedAt, time));
}

export function staleSince({ now, project }: Context): string {
  return timeBefore(now, project.staleAfter);
}

/** Matches a label in any letter case. GLOB classes fold all of Unicode; LIKE folds only ASCII. */
export function hasLabel(label: string): SQL {
  const classes = [...label].map((char) => {
    const cases = [char, char.toLowerCase(), char.toUpperCase()].filter((form) => [...form].length === 1);
    return char === "^" || char === "]" ? char : `[${cases.join("")}]`;
  });
  return sql`',' || ${tasks.labels} || ',' glob ${`*,${classes.join("")},*`}`;
}

export function taskReader(context: Context): (row: TaskRow) => Task {
  let cutoff: string | undefined;
  const stateOf = sessionStates(context);
  return (row) => {
    if (row.status === "claimed") cutoff ??= staleSince(context);
    const stale = row.status === "claimed" && row.updatedAt <= (cutoff ?? "");
    const canGoOn = row.status === "blocked" && isOver({ db: context.db, text: row.blockedBy ?? "" });
    const gone = row.status === "claimed" && stateOf(row.session) === "gone";
    return { ...row, stale, gone, canGoOn };
  };
}
