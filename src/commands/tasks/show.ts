import { and, desc, eq, ne } from "drizzle-orm";
import { type Commit, commits } from "../../db/schema/commits";
import { type Activity, events } from "../../db/schema/events";
import { type Message, messages } from "../../db/schema/messages";
import { tasks } from "../../db/schema/tasks";
import { optional } from "../../input/fields";
import * as values from "../../input/values";
import { byText } from "../../lib/collections";
import type { Overlap, Task } from "../../model";
import { newestActivity } from "../events/activity";
import { selectMessages } from "../messages/rows";
import { defineOperation } from "../operation";
import { newestPage, offset, page } from "../paging";
import { dependentIds } from "./links";
import { overlapsOf } from "./overlaps";
import { findTask, selectTasks, taskId, tasksById } from "./rows";

export interface TaskDetail {
  task: Task;
  history: Activity[];
  prerequisites: Task[];
  dependents: Task[];
  partOf: Task | null;
  children: Task[];
  messages: Message[];
  commits: Commit[];
  overlaps: Overlap[];
  /** True when `limit` left out some history, children or messages. */
  more: boolean;
}

export const showTask = defineOperation({
  name: "showTask",
  summary: "Show a task with its whole history",
  writes: false,
  input: {
    id: taskId,
    limit: optional(values.count, "At most this many history entries, children and messages"),
    offset,
  },
  run({ input, ...context }): TaskDetail {
    const task = findTask({ ...context, id: input.id });
    const where = and(eq(events.taskId, task.id), ne(events.kind, "messaged"));
    const { items, more } = newestActivity({ ...context, ...input, where });
    const children = page({
      ...input,
      select: (range) => selectTasks({ ...context, ...range, where: eq(tasks.parent, task.id) }),
    });
    const tied = newestPage({
      ...input,
      select: (range) =>
        selectMessages({
          ...context,
          ...range,
          where: eq(messages.taskId, task.id),
          orderBy: desc(messages.id),
        }),
    });
    return {
      task,
      // By time, since a merge appends older events.
      history: items.sort(byText(({ at }) => at)),
      more: more || children.more || tied.more,
      commits: context.db.select().from(commits).where(eq(commits.taskId, task.id)).orderBy(commits.id).all(),
      prerequisites: tasksById({ ...context, ids: task.after }),
      dependents: tasksById({ ...context, ids: dependentIds({ ...context, id: task.id }) }),
      partOf: task.parent === null ? null : findTask({ ...context, id: task.parent }),
      children: children.items,
      messages: tied.items,
      overlaps: overlapsOf({ ...context, task }),
    };
  },
});
