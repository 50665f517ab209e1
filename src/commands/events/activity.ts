import { desc, eq, getTableColumns, max } from "drizzle-orm";
import { type Db, narrow, type Selection } from "../../db/queries";
import { events } from "../../db/schema/events";
import { tasks } from "../../db/schema/tasks";
import type { Activity } from "../../model";
import { page } from "../paging";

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

/** A page counted from the newest entry, returned oldest first. */
export function newestActivity(options: Selection & { db: Db }): { items: Activity[]; more: boolean } {
  const { items, more } = page({
    ...options,
    select: (range) => selectActivity({ orderBy: desc(events.id), ...options, ...range }),
  });
  return { items: items.reverse(), more };
}
