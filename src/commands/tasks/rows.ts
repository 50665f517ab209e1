import { and, desc, eq, lte, type SQL, sql } from "drizzle-orm";
import { among, narrow, type Selection } from "../../db/queries";
import { tasks, urgency } from "../../db/schema/tasks";
import { required } from "../../input/fields";
import { timeBefore } from "../../input/time";
import { type Ref, ref } from "../../input/values";
import type { Task, TaskRow } from "../../model";
import { findTaskRow } from "../find";
import type { Context } from "../operation";

export const taskId = required(ref, "The task's id or uid", { role: "task" });

export function selectTasks(options: Context & Selection): Task[] {
  return narrow(options.db.select().from(tasks).$dynamic(), options, tasks.id).all().map(taskReader(options));
}

export function tasksById(options: Context & { ids: readonly number[] }): Task[] {
  return options.ids.length > 0 ? selectTasks({ ...options, where: among(tasks.id, options.ids) }) : [];
}

export function findTask(options: Context & { id: Ref }): Task {
  return taskReader(options)(findTaskRow(options));
}

export function ordering(order: "oldest" | "priority" | "finished" = "oldest"): SQL | undefined {
  if (order === "oldest") return undefined;
  return order === "priority" ? sql`${urgency}, ${tasks.id}` : desc(tasks.doneAt);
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
  return (row) => {
    if (row.status === "claimed") cutoff ??= staleSince(context);
    const stale = row.status === "claimed" && row.updatedAt <= (cutoff ?? "");
    return { ...row, stale };
  };
}
