import { and, eq, gt, type SQL, sql } from "drizzle-orm";
import type { Db } from "../db/connection";
import { events } from "../db/schema/events";
import { optional } from "../input/fields";
import * as values from "../input/values";
import type { Activity, Commit, Task } from "../model";
import { defineOperation } from "./operation";
import { offset, type Paging, page } from "./paging";
import { dependentsOf } from "./prerequisites";
import { findTask, taskId } from "./task-rows";

export interface TaskDetail {
  task: Task;
  history: Activity[];
  prerequisites: Task[];
  dependents: Task[];
  commits: Commit[];
  /** True when `limit` left out older history. */
  more: boolean;
}

export const showTask = defineOperation({
  name: "showTask",
  summary: "Show a task with its whole history",
  writes: false,
  input: { id: taskId, limit: optional(values.count, "Only the newest this many history entries"), offset },
  run({ input, ...context }): TaskDetail {
    const task = findTask({ ...context, id: input.id });
    const { items, more } = newestActivity({ ...context, ...input, where: sql`taskId = ${task.id}` });
    const mayHaveCommits = more || input.offset || items.some((entry) => entry.kind === "committed");
    return {
      task,
      // By time, since a merge appends older events.
      history: items.sort((a, b) => Number(a.at > b.at) - Number(a.at < b.at)),
      more,
      // Named directly, to keep its schema off the start-up path.
      commits: mayHaveCommits
        ? context.db.all(sql`select * from commits where taskId = ${task.id} order by id`)
        : [],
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
    since: optional(values.cursor, "Everything after this cursor"),
    limit: optional(values.count, "How many of the newest entries (default 20 without --since)"),
    offset,
  },
  run({ input, ...context }): { events: Activity[]; more: boolean; cursor: number } {
    const where = and(
      input.task === undefined ? undefined : eq(events.taskId, findTask({ ...context, id: input.task }).id),
      input.by === undefined ? undefined : eq(events.by, input.by),
      input.since === undefined ? undefined : gt(events.id, input.since),
    );
    const limit = input.limit ?? (input.since === undefined ? 20 : undefined);
    const { items, more } = newestActivity({ ...context, where, limit, offset: input.offset });
    return { events: items, more, cursor: currentCursor(context) };
  },
});

export function selectActivity(options: Paging & { db: Db; where?: SQL; orderBy?: SQL }): Activity[] {
  const { db, where = sql`1`, orderBy = sql`id`, limit = -1, offset = 0 } = options;
  const rows = db.all<Omit<Activity, "changes"> & { changes: string }>(sql`
    select *, (select title from tasks where id = taskId) as title from events
    where ${where} order by ${orderBy} limit ${limit} offset ${offset}`);
  return rows.map((row) => ({ ...row, changes: JSON.parse(row.changes) }));
}

export function currentCursor(options: { db: Db }): number {
  return options.db.values<[number | null]>(sql`select max(id) from events`)[0]?.[0] ?? 0;
}

/** A page counted from the newest entry, returned oldest first. */
function newestActivity(options: Paging & { db: Db; where?: SQL }): {
  items: Activity[];
  more: boolean;
} {
  const { items, more } = page({
    ...options,
    select: (range) => selectActivity({ orderBy: sql`id desc`, ...options, ...range }),
  });
  return { items: items.reverse(), more };
}
