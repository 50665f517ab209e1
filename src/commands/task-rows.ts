import { type SQL, sql } from "drizzle-orm";
import { type Selection, selectRows } from "../db/rows";
import { tasks, urgency } from "../db/schema/tasks";
import { timeBefore } from "../input/duration";
import { optional, required } from "../input/fields";
import { type Ref, ref } from "../input/values";
import type { Task } from "../model";
import { findRow } from "./find";
import type { Context } from "./operation";

export type TaskRow = typeof tasks.$inferSelect;

export const taskId = required(ref, "The task's id or uid");

export const someTask = optional(ref, "The task's id or uid; omit for the next one");

export function selectTasks(options: Context & Selection): Task[] {
  return selectRows(options.db, tasks, options).map(taskReader(options));
}

export function findTask(options: Context & { id: Ref }): Task {
  return taskReader(options)(findRow({ ...options, table: tasks, noun: "task", listedBy: "list --all" }));
}

export function ordering(order: "oldest" | "priority" | "finished" = "oldest"): SQL | undefined {
  if (order === "oldest") return undefined;
  return order === "priority" ? sql`${urgency}, id` : sql`doneAt desc`;
}

/** Claims with no activity since `time`. */
export function idleSince(time: string): SQL {
  return sql`status = 'claimed' and updatedAt <= ${time}`;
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
    return { ...row, labels: labelsOf(row), stale };
  };
}

export function labelsOf({ labels }: Pick<TaskRow, "labels">): string[] {
  return labels ? labels.split(",") : [];
}
