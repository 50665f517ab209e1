import { and, eq, inArray, type SQL } from "drizzle-orm";
import { isActive, isReady, tasks } from "../../db/schema/tasks";
import { invalid } from "../../errors";
import { choice, optional, type Parsed, toggle } from "../../input/fields";
import * as values from "../../input/values";
import { ACTIVE_STATUSES, STATUSES, type Status, type Task } from "../../model";
import { currentCursor } from "../events/activity";
import { defineOperation } from "../operation";
import { offset, page } from "../paging";
import { hasLabel, idleSince, ordering, selectTasks, staleSince } from "./rows";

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

function visibleStatuses(filters: TaskFilters): readonly Status[] {
  if (filters.all && filters.status)
    throw invalid("--all and --status cannot be combined.", "Use one of them.");
  return filters.status ?? (filters.all ? STATUSES : ACTIVE_STATUSES);
}

/** The fields that `matchingTasks` looks at. */
export const FILTERED_IN_TASKS = ["status", "priority", "labels", "claimedBy", "waitingFor"] as const;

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
  if (statuses.length === 1) return eq(tasks.status, statuses[0] as Status);
  const allActive = ACTIVE_STATUSES.every((status) => statuses.includes(status));
  return allActive ? isActive : inArray(tasks.status, statuses);
}
