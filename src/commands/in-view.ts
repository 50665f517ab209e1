import { and, eq, gte, type SQL, sql } from "drizzle-orm";
import type { Db } from "../db/connection";
import { events } from "../db/schema/events";
import type { Activity } from "../model";
import { selectActivity } from "./history";
import { matchingMessages } from "./message-filters";
import { findMessage } from "./messages";
import type { Context } from "./operation";
import { matchingTasks } from "./overview";
import { findTask } from "./task-rows";
import { messageFiltersOf, type View } from "./view";

/**
 * A change is in view if its record was in view just before or just after it. Judging the record as it
 * is now would miss a change that was undone at once. Ask about entries in order.
 */
export function viewTest(options: Context & { view: View }): (entry: Activity) => boolean {
  const { db, view } = options;
  const showsTask = rowTest({ db, table: "tasks", filter: matchingTasks(view) });
  const showsMessage = rowTest({ db, table: "messages", filter: matchingMessages(messageFiltersOf(view)) });
  const verdicts = new Map<number, boolean>();

  /** Undoes a record's events from the newest back to `entry`, and judges each on the way. */
  const judge = (
    entry: Activity,
    subject: SQL,
    record: object,
    isVisible: (state: State) => boolean,
  ): void => {
    const state: State = { ...record };
    let after = isVisible(state);
    for (const { id, changes } of selectActivity({
      db,
      where: and(subject, gte(events.id, entry.id)),
    }).reverse()) {
      const fields = Object.keys(changes).filter((field) => Object.hasOwn(record, field));
      for (const field of fields) state[field] = changes[field]?.from;
      const before = fields.length > 0 ? isVisible(state) : after;
      verdicts.set(id, before || after);
      after = before;
    }
  };

  return (entry) => {
    const { id, taskId, messageId } = entry;
    if (taskId !== null && !view.hideTasks && !verdicts.has(id)) {
      const isVisible = ({ status, priority, labels, claimedBy, waitingFor }: State): boolean =>
        showsTask({ status, priority, labels: String(labels ?? ""), claimedBy, waitingFor });
      judge(entry, eq(events.taskId, taskId), findTask({ ...options, id: taskId }), isVisible);
    } else if (messageId !== null && !view.hideMessages) {
      const message = findMessage({ db, id: messageId });
      // An acknowledgement is news only to its reader and to the message's author.
      if (entry.kind === "acked" && view.by && view.by !== entry.by && view.by !== message.by) return false;
      const isVisible = ({ by, mentions, readBy, resolvedAt }: State): boolean =>
        showsMessage({ by, mentions, readBy, resolvedAt });
      if (!verdicts.has(id)) judge(entry, eq(events.messageId, messageId), message, isVisible);
    }
    return verdicts.get(id) ?? false;
  };
}

type State = Record<string, unknown>;

/** Puts rows that are not in the table through the same SQL filter that lists the table. */
function rowTest(options: {
  db: Db;
  table: "tasks" | "messages";
  filter: SQL | undefined;
}): (row: State) => boolean {
  const { db, table, filter = sql`1` } = options;
  const known = new Map<string, boolean>();
  return (row) => {
    const json = JSON.stringify(row);
    if (!known.has(json)) {
      const columns = Object.keys(row).map((column) => `json_extract(json, '$.${column}') as "${column}"`);
      const source = sql`(select ${sql.raw(columns.join())} from (select ${json} as json))`;
      known.set(
        json,
        db.values(sql`select 1 from ${source} as ${sql.raw(table)} where ${filter}`).length > 0,
      );
    }
    return known.get(json) === true;
  };
}
