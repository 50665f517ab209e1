import { eq } from "drizzle-orm";
import { type Commit, commits } from "../../db/schema/commits";
import { type Activity, events } from "../../db/schema/events";
import { optional } from "../../input/fields";
import * as values from "../../input/values";
import type { Task } from "../../model";
import { newestActivity } from "../events/activity";
import { defineOperation } from "../operation";
import { offset } from "../paging";
import { dependentsOf } from "./prerequisites";
import { findTask, taskId, tasksById } from "./rows";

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
    const { items, more } = newestActivity({ ...context, ...input, where: eq(events.taskId, task.id) });
    return {
      task,
      // By time, since a merge appends older events.
      history: items.sort((a, b) => Number(a.at > b.at) - Number(a.at < b.at)),
      more,
      commits: context.db.select().from(commits).where(eq(commits.taskId, task.id)).orderBy(commits.id).all(),
      prerequisites: tasksById({ ...context, ids: task.after }),
      dependents: dependentsOf({ ...context, id: task.id }),
    };
  },
});
