/** Rules out, in one query, the events that cannot be in a view. `viewTest` judges the rest, one by one. */

import { and, eq, gt, inArray, isNotNull, isNull, or, type SQL, sql } from "drizzle-orm";
import { selectIds } from "../../db/queries";
import { events } from "../../db/schema/events";
import { messages } from "../../db/schema/messages";
import { tasks } from "../../db/schema/tasks";
import { recordFrom } from "../../lib/collections";
import { mentioning, writtenByOthers } from "../messages/filters";
import type { Context } from "../operation";
import { type FILTERED_IN_TASKS, matchingTasks, type TaskFilters } from "../tasks/list";
import { meantFor } from "../tasks/rows";
import { messageFiltersOf, type View } from "./view";

type Field = (typeof FILTERED_IN_TASKS)[number];
type Condition = [fields: Field[], test: SQL | undefined];
type Search = Context & { view: View; taskId?: number; after: number };

export function candidateIds(search: Search): number[] {
  const { db, view, taskId, after } = search;
  const ofTasks = and(
    isNull(events.messageId),
    taskId === undefined ? isNotNull(events.taskId) : eq(events.taskId, taskId),
    ...conditionsOf(search).map((condition) => everPassed({ ...search, condition })),
  );
  const where = or(
    eq(events.kind, "restored"),
    view.hideTasks ? undefined : ofTasks,
    view.hideMessages ? undefined : and(isNotNull(events.messageId), ofMessages(search)),
  );
  return selectIds(db, events, { where: and(gt(events.id, after), where) });
}

/** A task that was in view at some time passed each of these at some time. The likeliest to fail come first. */
function conditionsOf({ view, taskId, ...context }: Search): Condition[] {
  const only = (filters: TaskFilters): SQL | undefined =>
    matchingTasks({ ...context, filters: { all: true, ...filters } });
  const {
    label,
    claimedBy,
    assignee,
    parent,
    priority,
    by,
    mine,
    ready,
    status,
    all = taskId !== undefined && !status,
  } = view;
  const conditions: Condition[] = [
    [["labels"], only({ label })],
    [["claimedBy"], only({ claimedBy })],
    [["assignee"], only({ assignee })],
    [["parent"], only({ parent })],
    [["claimedBy", "assignee"], mine && by ? or(only({ claimedBy: by }), meantFor(by)) : undefined],
    [["priority"], only({ priority })],
    [["waitingFor"], ready ? eq(tasks.waitingFor, []) : undefined],
    [["childrenOpen"], ready ? eq(tasks.childrenOpen, 0) : undefined],
    [["status"], only(ready ? { all: false, status: ["pending"] } : { all, status })],
  ];
  return conditions.filter(([, test]) => test);
}

/** The event's task passes now, or did just before one of the events. */
function everPassed({
  db,
  after,
  condition: [fields, test],
}: Search & { condition: Condition }): SQL | undefined {
  const before = (field: Field): SQL => {
    const path = `$.${field}.from`;
    // As the table stores it.
    return field === "labels"
      ? sql`(select group_concat(value) from json_each(changes, ${path}))`
      : sql`changes ->> ${path}`;
  };
  const changing = or(...fields.map((field) => sql`instr(changes, ${`"${field}":`})`));
  const past = db
    .select({ id: events.taskId, ...recordFrom(fields, (field) => before(field).as(field)) })
    .from(events)
    .where(and(gt(events.id, after), changing))
    .as("tasks");
  return or(
    sql`exists (select 1 from ${tasks} where ${and(eq(tasks.id, events.taskId), test)})`,
    inArray(events.taskId, db.select({ id: past.id }).from(past).where(test)),
  );
}

/** A message's task, author and mentions never change, so it is enough to test them as they are now. */
function ofMessages({ view, taskId }: Search): SQL {
  const { by, mentioned, unread } = messageFiltersOf(view);
  const test = and(
    eq(messages.id, events.messageId),
    taskId === undefined ? undefined : eq(messages.taskId, taskId),
    mentioned === undefined ? undefined : mentioning(mentioned),
    unread && by ? writtenByOthers({ reader: by }) : undefined,
  );
  return sql`exists (select 1 from ${messages} where ${test})`;
}
