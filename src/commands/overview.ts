import { and, eq, inArray, type SQL, sql } from "drizzle-orm";
import type { Db } from "../db/connection";
import { countRows, selectRows } from "../db/rows";
import { taskCounts } from "../db/schema/task-counts";
import { isActive, isReady, tasks } from "../db/schema/tasks";
import { invalid } from "../errors";
import { optional, type Parsed } from "../input/fields";
import { choice, toggle } from "../input/types";
import * as values from "../input/values";
import { ACTIVE_STATUSES, type Counts, STATUSES, type Status, type Task } from "../model";
import { currentCursor } from "./history";
import { matchingMessages } from "./message-filters";
import { defineOperation } from "./operation";
import { offset, page } from "./paging";
import { hasLabel, idleSince, ordering, selectTasks, staleSince } from "./task-rows";

export const taskFilters = {
  all: optional(toggle, "Include done tasks"),
  status: optional(values.statuses, "Any of pending, claimed, blocked, done, or active (the default)"),
  label: optional(values.labels, "Only tasks with all of these labels"),
  claimedBy: optional(values.name, "Only this owner's tasks"),
  priority: optional(values.priorities, "Only these priorities"),
  ready: optional(toggle, "Only what can be claimed now"),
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
  /** How many of the claims are stale. */
  stale: number;
  unread: number | null;
  cursor: number;
}

export const listTasks = defineOperation({
  name: "listTasks",
  summary: "List tasks, oldest first; active ones by default",
  writes: false,
  input: {
    ...taskFilters,
    order: optional(
      choice(["oldest", "priority", "finished"]),
      "finished puts the latest to be done first (default oldest)",
    ),
    stale: optional(toggle, "Only stale claims"),
    limit: optional(values.count, "At most this many"),
    offset,
  },
  run({ input, ...context }): TaskList {
    const where = and(matchingTasks(input), input.stale ? idleSince(staleSince(context)) : undefined);
    const { items, more } = page({
      ...input,
      select: (range) => selectTasks({ ...context, where, orderBy: ordering(input.order), ...range }),
    });
    return { tasks: items, more, cursor: currentCursor(context) };
  },
});

export const queueStatus = defineOperation({
  name: "queueStatus",
  summary: "Show where the queue is and how many tasks are in each state",
  writes: false,
  input: { by: values.by },
  run({ input: { by }, ...context }): QueueStatus {
    const { db, project } = context;
    const counts = countTasks({ db });
    const stale = counts.claimed && countRows(db, "tasks", idleSince(staleSince(context)));
    const unread =
      by === undefined ? null : countRows(db, "messages", matchingMessages({ by, unread: true }));
    return { db: project.path, counts, stale, unread, cursor: currentCursor({ db }) };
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
    filters.ready ? isReady : undefined,
    ...(filters.label ?? []).map(hasLabel),
    filters.claimedBy === undefined ? undefined : eq(tasks.claimedBy, filters.claimedBy),
    filters.priority?.length ? inArray(tasks.priority, filters.priority) : undefined,
  );
}

function withStatus(statuses: readonly Status[]): SQL | undefined {
  if (statuses.length === STATUSES.length) return undefined;
  // An `in` with one value would keep SQLite from the partial indexes.
  if (statuses.length === 1) return sql`status = ${statuses[0]}`;
  const allActive = ACTIVE_STATUSES.every((status) => statuses.includes(status));
  return allActive ? isActive : inArray(tasks.status, statuses);
}
