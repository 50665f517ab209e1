import { and, eq, inArray, or, type SQL, sql } from "drizzle-orm";
import type { Selection } from "../../db/queries";
import { isActive, isReady, tasks } from "../../db/schema/tasks";
import { invalid } from "../../errors";
import { choice, optional, type Parsed, toggle } from "../../input/fields";
import { someProjectPaths } from "../../input/paths";
import * as values from "../../input/values";
import { ACTIVE_STATUSES, STATES, STATUSES, type Status, type Task } from "../../model";
import { neededName } from "../caller";
import { findTaskRow } from "../find";
import { defineListing, type Listed } from "../listing";
import type { Context } from "../operation";
import { offset } from "../paging";
import { touching } from "./overlaps";
import { hasLabel, idleSince, meantFor, ordering, selectTasks, staleSince } from "./rows";

export const taskFilters = {
  all: optional(toggle, "Include done and cancelled tasks"),
  status: optional(values.statuses, `Any of ${STATUSES.join(", ")}, or active (the default)`),
  label: optional(values.labels, "Only tasks with all of these labels"),
  claimedBy: optional(values.name, "Only this owner's tasks"),
  assignee: optional(values.name, "Only tasks that are meant for this name", { flag: "for" }),
  mine: optional(toggle, "Only what you hold or were given"),
  parent: optional(values.ref, "Only this task's children"),
  priority: optional(values.priorities, "Only these priorities"),
  ready: optional(toggle, "Only pending tasks that nothing holds up"),
  by: values.by,
};

/** The clock and the hooks change these with no event, so `wait` does not take them. */
export const momentaryFilters = {
  stale: optional(toggle, "Only stale claims"),
  path: optional(someProjectPaths, "Only tasks whose paths cover this file, or reach into this folder"),
};

export type TaskFilters = Parsed<typeof taskFilters & typeof momentaryFilters>;

export type TaskList = Listed<"tasks", Task>;

export const listTasks = defineListing({
  name: "listTasks",
  summary: "List tasks, oldest first; active ones by default",
  key: "tasks",
  table: tasks,
  select: selectTasks,
  input: {
    ...taskFilters,
    order: optional(
      choice(["oldest", "priority", "ready", "finished"]),
      "ready puts ready tasks first, by priority, and finished the latest to be done (default oldest)",
    ),
    ...momentaryFilters,
    limit: optional(values.count, "At most this many"),
    offset,
  },
  choose({ input, ...context }): Selection {
    const where = matchingTasks({ ...context, filters: input });
    const orderBy = input.order === "finished" ? latestClosed(input.status?.join()) : ordering(input.order);
    return { where, orderBy, limit: input.limit, offset: input.offset };
  },
});

export function latestClosed(status?: string): SQL {
  return sql`${status === "cancelled" ? tasks.cancelledAt : tasks.doneAt} desc, ${tasks.id} desc`;
}

function visibleStatuses(filters: TaskFilters): readonly Status[] {
  if (filters.all && filters.status)
    throw invalid("--all and --status cannot be combined.", "Use one of them.");
  return filters.status ?? (filters.all ? STATUSES : ACTIVE_STATUSES);
}

/** The fields that `matchingTasks` looks at, apart from the momentary filters. */
export const FILTERED_IN_TASKS = [
  "status",
  "priority",
  "labels",
  "claimedBy",
  "assignee",
  "parent",
  "waitingFor",
  "childrenOpen",
] as const;

export function matchingTasks({ filters, ...context }: Context & { filters: TaskFilters }): SQL | undefined {
  const { claimedBy, assignee, parent, priority } = filters;
  const statuses = visibleStatuses(filters);
  return and(
    withStatus(statuses),
    filters.ready ? isReady : undefined,
    ...(filters.label ?? []).map(hasLabel),
    claimedBy === undefined ? undefined : eq(tasks.claimedBy, claimedBy),
    assignee === undefined ? undefined : eq(tasks.assignee, assignee),
    filters.mine
      ? belongingTo({ name: neededName({ by: filters.by, forWhat: "--mine" }), statuses })
      : undefined,
    parent === undefined ? undefined : eq(tasks.parent, findTaskRow({ ...context, id: parent }).id),
    priority?.length ? inArray(tasks.priority, priority) : undefined,
    filters.stale ? idleSince(staleSince(context)) : undefined,
    filters.path && touching({ ...context, paths: filters.path, where: inArray(tasks.status, statuses) }),
  );
}

function belongingTo({ name, statuses }: { name: string; statuses: readonly Status[] }): SQL | undefined {
  // Naming the states lets SQLite look among the few held tasks, and not through all the pending ones.
  const owned = statuses.filter((status) => status !== "pending");
  return or(and(inArray(tasks.status, owned), eq(tasks.claimedBy, name)), meantFor(name));
}

function withStatus(statuses: readonly Status[]): SQL | undefined {
  if (statuses.length === STATUSES.length) return undefined;
  // An `in` with one value would keep SQLite from the partial indexes.
  if (statuses.length === 1) return eq(tasks.status, statuses[0] as Status);
  const justActive = STATUSES.every((status) => statuses.includes(status) === STATES[status].active);
  return justActive ? isActive : inArray(tasks.status, statuses);
}
