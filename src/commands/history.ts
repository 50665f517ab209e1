import { and, eq, type SQL, sql } from "drizzle-orm";
import type { Db } from "../db/connection";
import { events } from "../db/schema/events";
import { tasks } from "../db/schema/tasks";
import { optional } from "../input/fields";
import * as values from "../input/values";
import type { Activity, Task } from "../model";
import { defineOperation } from "./operation";
import { dependentsOf } from "./prerequisites";
import { findTask, taskId } from "./task-rows";

export interface TaskDetail {
  task: Task;
  history: Activity[];
  prerequisites: Task[];
  dependents: Task[];
}

export const showTask = defineOperation({
  name: "showTask",
  summary: "Show a task with its whole history",
  writes: false,
  input: { id: taskId },
  run({ input, ...context }): TaskDetail {
    const task = findTask({ ...context, id: input.id });
    return {
      task,
      history: selectActivity({ ...context, where: eq(events.taskId, task.id) }),
      prerequisites: task.after.map((id) => findTask({ ...context, id })),
      dependents: dependentsOf({ ...context, id: task.id }),
    };
  },
});

export const listActivity = defineOperation({
  name: "listActivity",
  summary: "Show recent activity, oldest first",
  writes: false,
  input: {
    task: optional(values.ref, "Only this task"),
    by: optional(values.name, "Only what this name did"),
    limit: optional(values.count, "How many of the newest entries (default 20)"),
  },
  run({ input, ...context }): { events: Activity[]; cursor: number } {
    const where = and(
      input.task === undefined ? undefined : eq(events.taskId, findTask({ ...context, id: input.task }).id),
      input.by === undefined ? undefined : eq(events.by, input.by),
    );
    const newest = selectActivity({ ...context, where, newestFirst: true, limit: input.limit ?? 20 });
    return { events: newest.reverse(), cursor: currentCursor(context) };
  },
});

export function selectActivity(options: {
  db: Db;
  where?: SQL;
  newestFirst?: boolean;
  limit?: number;
}): Activity[] {
  const { db, where = sql`1`, limit = -1 } = options;
  const rows = db.all<Omit<Activity, "changes"> & { changes: string }>(sql`
    select ${events}.*, ${tasks.title} from ${events} left join ${tasks} on ${tasks.id} = ${events.taskId}
    where ${where} order by ${events.id} ${sql.raw(options.newestFirst ? "desc" : "asc")} limit ${limit}`);
  return rows.map((row) => ({ ...row, changes: JSON.parse(row.changes) }));
}

export function currentCursor(options: { db: Db }): number {
  return options.db.values<[number | null]>(sql`select max(${events.id}) from ${events}`)[0]?.[0] ?? 0;
}
