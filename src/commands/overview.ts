import { and, eq, inArray, type SQL } from "drizzle-orm";
import type { Db } from "../db/connection";
import { selectRows } from "../db/rows";
import { taskCounts } from "../db/schema/task-counts";
import { tasks } from "../db/schema/tasks";
import { invalid } from "../errors";
import { optional, type Parsed } from "../input/fields";
import { toggle } from "../input/types";
import * as values from "../input/values";
import { ACTIVE_STATUSES, type Counts, STATUSES, type Status, type Task } from "../model";
import { currentCursor } from "./history";
import { countUnread } from "./message-filters";
import { defineOperation } from "./operation";
import { hasLabel, isActive, selectTasks } from "./task-rows";

export const taskFilters = {
  all: optional(toggle, "Include done tasks"),
  status: optional(values.statuses, "Any of pending, claimed, blocked, done, active (the default)"),
  label: optional(values.labels, "Only tasks with all of these labels"),
  claimedBy: optional(values.name, "Only this owner's tasks"),
  priority: optional(values.priorities, "Only these priorities"),
};

export type TaskFilters = Parsed<typeof taskFilters>;

export interface TaskList {
  tasks: Task[];
  /** True when `limit` cut the list short. */
  more: boolean;
  cursor: number;
}

export interface QueueStatus {
  db: string;
  counts: Counts;
  unread: number | null;
  cursor: number;
}

export const listTasks = defineOperation({
  name: "listTasks",
  summary: "List tasks, oldest first; active ones by default",
  writes: false,
  input: { ...taskFilters, limit: optional(values.count, "At most this many") },
  run({ input, ...context }): TaskList {
    const { limit } = input;
    const found = selectTasks({ ...context, where: matchingTasks(input), limit: limit && limit + 1 });
    const more = limit !== undefined && found.length > limit;
    return { tasks: more ? found.slice(0, limit) : found, more, cursor: currentCursor(context) };
  },
});

export const queueStatus = defineOperation({
  name: "queueStatus",
  summary: "Show where the queue is and how many tasks are in each state",
  writes: false,
  input: { by: values.by },
  run({ db, project, input: { by } }): QueueStatus {
    const unread = by === undefined ? null : countUnread({ db, by });
    return { db: project.path, counts: countTasks({ db }), unread, cursor: currentCursor({ db }) };
  },
});

export function countTasks(options: { db: Db }): Counts {
  return Object.fromEntries(
    selectRows(options.db, taskCounts).map(({ status, count }) => [status, count]),
  ) as Counts;
}

/** The task filters among other options. */
export function taskFiltersOf(options: TaskFilters): TaskFilters {
  return Object.fromEntries(Object.entries(options).filter(([key]) => key in taskFilters));
}

function visibleStatuses(filters: TaskFilters): readonly Status[] {
  if (filters.all && filters.status)
    throw invalid("--all and --status cannot be combined.", "Use one of them.");
  return filters.status ?? (filters.all ? STATUSES : ACTIVE_STATUSES);
}

export function matchingTasks(filters: TaskFilters): SQL | undefined {
  return and(
    withStatus(visibleStatuses(filters)),
    ...(filters.label ?? []).map(hasLabel),
    filters.claimedBy === undefined ? undefined : eq(tasks.claimedBy, filters.claimedBy),
    filters.priority?.length ? inArray(tasks.priority, filters.priority) : undefined,
  );
}

function withStatus(statuses: readonly Status[]): SQL | undefined {
  if (statuses.length === STATUSES.length) return undefined;
  const allActive = ACTIVE_STATUSES.every((status) => statuses.includes(status));
  return allActive ? isActive : inArray(tasks.status, statuses);
}
