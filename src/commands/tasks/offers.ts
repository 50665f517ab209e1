/** Which ready task a bare claim takes. */

import { and, type SQL, sql } from "drizzle-orm";
import { narrow, type Selection } from "../../db/queries";
import { isReady, tasks } from "../../db/schema/tasks";
import { namesFor, type Task, type TaskRow } from "../../model";
import type { Context } from "../operation";
import { findTask, taskColumns, taskReader } from "./rows";

type Wanted = Context & Pick<Selection, "where" | "orderBy"> & { by?: string; limit: number };

/** Most claims find a clear task among the first few, and need not read the paths of the rest. */
const BATCHES: Selection[] = [{ limit: 100 }, { offset: 100 }];

/** The ready tasks that are meant for the caller, and then those open to all. */
export function offeredTasks(options: Wanted): Task[] {
  const { db, limit } = options;
  const offers = narrow(
    db.select().from(tasks).$dynamic(),
    { ...options, where: offered(options) },
    tasks.id,
  ).prepare();
  const rows: TaskRow[] = [];
  for (const audience of audiencesOf(options))
    if (rows.length < limit) rows.push(...offers.all({ audience }));
  return rows.slice(0, limit).map(taskReader(options));
}

/** The same, less those that have a path which `isTaken`. */
export function clearTasks(options: Wanted & { isTaken: (path: string) => boolean }): Task[] {
  const { db, orderBy, isTaken } = options;
  const isClear = ([, stored]: unknown[]): boolean =>
    stored === "" || !String(stored).split(",").some(isTaken);
  const batch = (range: Selection, audience: string | null): unknown[][] =>
    narrow(
      db.select(taskColumns("id", "paths")).from(tasks).$dynamic(),
      { where: offered(options), orderBy, ...range },
      tasks.id,
    ).values({ audience });
  return audiencesOf(options)
    .values()
    .flatMap((audience) =>
      BATCHES.values().flatMap((range) => batch(range, audience).values().filter(isClear)),
    )
    .take(options.limit)
    .map(([id]) => findTask({ ...options, id: id as number }))
    .toArray();
}

function offered({ where }: Wanted): SQL | undefined {
  return and(isReady, sql`${tasks.assignee} is ${sql.placeholder("audience")}`, where);
}

function audiencesOf({ by }: Wanted): (string | null)[] {
  return [...(by === undefined ? [] : namesFor(by)), null];
}
