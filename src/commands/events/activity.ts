import { asc, desc, eq, getTableColumns, max, type SQL } from "drizzle-orm";
import type { Db } from "../../db/connection";
import type { Selection } from "../../db/queries";
import { NO_LIMIT } from "../../db/queries";
import { events } from "../../db/schema/events";
import { tasks } from "../../db/schema/tasks";
import type { Activity } from "../../model/activity";
import { type Paging, page } from "../paging";

export function selectActivity(options: Selection & { db: Db }): Activity[] {
  const { db, where, orderBy = asc(events.id), limit = NO_LIMIT, offset = 0 } = options;
  return db
    .select({ ...getTableColumns(events), title: tasks.title })
    .from(events)
    .leftJoin(tasks, eq(tasks.id, events.taskId))
    .where(where)
    .orderBy(orderBy)
    .limit(limit)
    .offset(offset)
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
export function newestActivity(options: Paging & { db: Db; where?: SQL }): {
  items: Activity[];
  more: boolean;
} {
  const { items, more } = page({
    ...options,
    select: (range) => selectActivity({ orderBy: desc(events.id), ...options, ...range }),
  });
  return { items: items.reverse(), more };
}
