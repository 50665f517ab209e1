import { type SQL, sql } from "drizzle-orm";
import type { Db } from "../db/connection";
import { type Selection, selectRows } from "../db/rows";
import { tasks } from "../db/schema/tasks";
import { required } from "../input/fields";
import { type Ref, ref } from "../input/values";
import type { Task } from "../model";
import { findRow } from "./find";

export type TaskRow = typeof tasks.$inferSelect;

export const taskId = required(ref, "The task's id or uid");

/** Spelled as a literal so that SQLite can use the partial index on active tasks. */
export const isActive = sql`${tasks.status} <> 'done'`;

export function selectTasks(options: Selection & { db: Db }): Task[] {
  return selectRows(options.db, tasks, options).map(toTask);
}

export function findTask(options: { db: Db; id: Ref }): Task {
  return toTask(findRow({ ...options, table: tasks, noun: "task", listedBy: "list --all" }));
}

/** Matches a label in any letter case. GLOB classes fold all of Unicode; LIKE folds only ASCII. */
export function hasLabel(label: string): SQL {
  const classes = [...label].map((char) => {
    const cases = [char, char.toLowerCase(), char.toUpperCase()].filter((form) => [...form].length === 1);
    return char === "^" || char === "]" ? char : `[${cases.join("")}]`;
  });
  return sql`',' || ${tasks.labels} || ',' glob ${`*,${classes.join("")},*`}`;
}

export function toTask(row: TaskRow): Task {
  return { ...row, labels: row.labels ? row.labels.split(",") : [] };
}
