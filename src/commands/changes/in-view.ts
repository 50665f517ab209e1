import { count, getTableColumns, getTableName, type SQL, sql } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Db } from "../../db/queries";
import type { Activity } from "../../db/schema/events";
import { messages } from "../../db/schema/messages";
import { tasks } from "../../db/schema/tasks";
import { recordFrom } from "../../lib/collections";
import { type Changes, reaches } from "../../model";
import { eventsOf, type Subject } from "../events/activity";
import { FILTERED_IN_MESSAGES, matchingMessages } from "../messages/filters";
import { findMessage } from "../messages/rows";
import type { Context } from "../operation";
import { FILTERED_IN_TASKS, matchingTasks } from "../tasks/list";
import { findTask } from "../tasks/rows";
import { messageFiltersOf, type View } from "./view";

/**
 * A change is in view if its record was in view just before or just after it. Judging the record as it
 * is now would miss a change that was undone at once. Ask about entries in order.
 */
export function viewTest(options: Context & { view: View; taskId?: number }): (entry: Activity) => boolean {
  const { db, view, taskId: only } = options;
  const filters = { all: only !== undefined && !view.status, ...view };
  const showsTask = rowTest({
    db,
    table: tasks,
    fields: FILTERED_IN_TASKS,
    filter: matchingTasks({ ...options, filters }),
  });
  const showsMessage = rowTest({
    db,
    table: messages,
    fields: FILTERED_IN_MESSAGES,
    filter: matchingMessages(messageFiltersOf(view)),
  });
  const verdicts = new Map<number, boolean>();

  /** Undoes a record's events from the newest back to `entry`, and judges each on the way. */
  const judge = (entry: Activity, subject: Subject, record: { id: number }, isVisible: RowTest): void => {
    const state: State = { ...record };
    let after = isVisible(state);
    for (const { id, messageId, changes: stored } of eventsOf({
      db,
      subject,
      id: record.id,
      from: entry.id,
    }).reverse()) {
      const changes: Changes = JSON.parse(stored);
      const fields = Object.keys(changes).filter((field) => Object.hasOwn(record, field));
      for (const field of fields) state[field] = changes[field]?.from;
      const before = fields.length > 0 ? isVisible(state) : after;
      // The posting of a message is judged by the message, even where it is also a task's event.
      if (subject === "messageId" || messageId === null) verdicts.set(id, before || after);
      after = before;
    }
  };

  return (entry) => {
    const { id, taskId, messageId } = entry;
    if (entry.kind === "restored") return true;
    if (messageId === null) {
      if (taskId === null || view.hideTasks || (only ?? taskId) !== taskId) return false;
      if (!verdicts.has(id)) judge(entry, "taskId", findTask({ ...options, id: taskId }), showsTask);
    } else if (!view.hideMessages) {
      const message = findMessage({ db, id: messageId });
      if (only !== undefined && message.taskId !== only) return false;
      if (message.notice && view.by && view.by !== message.by && !reaches(message, view.by)) return false;
      // An acknowledgement is news only to its reader and to the message's author.
      if (entry.kind === "acked" && view.by && view.by !== entry.by && view.by !== message.by) return false;
      if (!verdicts.has(id)) judge(entry, "messageId", message, showsMessage);
    }
    return verdicts.get(id) ?? false;
  };
}

type State = Record<string, unknown>;
type RowTest = (row: State) => boolean;

/** Puts rows that are not in the table through the same SQL filter that lists the table. */
function rowTest<T extends SQLiteTable>(options: {
  db: Db;
  table: T;
  fields: readonly (keyof T["$inferSelect"] & string)[];
  filter: SQL | undefined;
}): RowTest {
  const { db, table, fields, filter } = options;
  const known = new Map<string, boolean>();
  return (row) => {
    const key = JSON.stringify(fields.map((field) => row[field]));
    if (!known.has(key)) {
      const cells = recordFrom(fields, (field) =>
        sql`${sql.param(row[field], getTableColumns(table)[field])}`.as(field),
      );
      const standIn = db.select(cells).from(sql`(select 1)`).as(getTableName(table));
      known.set(key, db.select({ rows: count() }).from(standIn).where(filter).get()?.rows === 1);
    }
    return known.get(key) === true;
  };
}
