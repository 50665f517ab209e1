import { and, desc, eq, getTableColumns, gte, max, sql } from "drizzle-orm";
import { type Db, narrow, preparedOnce, type Selection } from "../../db/queries";
import { type Activity, type EventRow, events } from "../../db/schema/events";
import { tasks } from "../../db/schema/tasks";
import { recordFrom } from "../../lib/collections";
import { newestPage, type Page } from "../paging";

export function selectActivity(options: Selection & { db: Db }): Activity[] {
  const columns = { ...getTableColumns(events), title: tasks.title };
  const query = options.db.select(columns).from(events).leftJoin(tasks, eq(tasks.id, events.taskId));
  return narrow(query.$dynamic(), options, events.id)
    .all()
    .map((row) => ({ ...row, changes: JSON.parse(row.changes) }));
}

export function currentCursor({ db }: { db: Db }): number {
  return (
    db
      .select({ id: max(events.id) })
      .from(events)
      .get()?.id ?? 0
  );
}

export function newestActivity(options: Selection & { db: Db }): Page<Activity> {
  const select = (range: Selection): Activity[] =>
    selectActivity({ ...options, orderBy: desc(events.id), ...range });
  return newestPage({ ...options, select });
}

export type Subject = (typeof SUBJECTS)[number];

const SUBJECTS = ["taskId", "messageId", "handoffId", "decisionId"] as const;
const selectEventsOf = recordFrom(SUBJECTS, (subject) =>
  preparedOnce((db) => {
    const where = and(eq(events[subject], sql.placeholder("id")), gte(events.id, sql.placeholder("from")));
    return db.select().from(events).where(where).orderBy(events.id).prepare();
  }),
);

/** One record's events as they are stored, starting at the event `from`. */
export function eventsOf(options: { db: Db; subject: Subject; id: number; from?: number }): EventRow[] {
  const { db, subject, id, from = 0 } = options;
  return selectEventsOf[subject](db).all({ id, from });
}
