import { countRows, type Db } from "../../db/queries";
import { messages } from "../../db/schema/messages";
import { taskCounts } from "../../db/schema/task-counts";
import { tasks } from "../../db/schema/tasks";
import * as values from "../../input/values";
import type { Counts } from "../../model";
import { currentCursor } from "../events/activity";
import { matchingMessages } from "../messages/filters";
import { defineOperation } from "../operation";
import { idleSince, staleSince } from "../tasks/rows";

export interface QueueStatus {
  db: string;
  counts: Counts;
  /** How many of the claims are stale. */
  stale: number;
  unread: number | null;
  cursor: number;
}

export const queueStatus = defineOperation({
  name: "queueStatus",
  summary: "Show where the queue is and how many tasks are in each state",
  writes: false,
  input: { by: values.by },
  run({ input: { by }, ...context }): QueueStatus {
    const { db, project } = context;
    const counts = countTasks({ db });
    const stale = counts.claimed && countRows(db, tasks, idleSince(staleSince(context)));
    const unread =
      by === undefined ? null : countRows(db, messages, matchingMessages({ ...context, by, unread: true }));
    return { db: project.path, counts, stale, unread, cursor: currentCursor({ db }) };
  },
});

export function countTasks(options: { db: Db }): Counts {
  return Object.fromEntries(
    options.db
      .select()
      .from(taskCounts)
      .all()
      .map(({ status, count }) => [status, count]),
  ) as Counts;
}

/** Any write that succeeds creates the queue; this is the one that does nothing else. */
export const initQueue = defineOperation({
  name: "initQueue",
  summary: "Create the queue, or confirm that it opens",
  writes: true,
  input: {},
  run({ db, project }): { db: string; counts: Counts } {
    return { db: project.path, counts: countTasks({ db }) };
  },
});

export const projectRules = defineOperation({
  name: "projectRules",
  summary: "The fields that the queue's own project requires",
  writes: false,
  input: {},
  run({ project }): { require: readonly string[] } {
    return { require: project.require };
  },
});
