/** Which ready task a bare claim takes. */

import { and, eq, isNull, type SQL } from "drizzle-orm";
import { narrow, type Selection } from "../../db/queries";
import { isReady, tasks } from "../../db/schema/tasks";
import { namesFor, type Task } from "../../model";
import type { Context } from "../operation";
import { findTask, selectTasks } from "./rows";

type Wanted = Context & Pick<Selection, "where" | "orderBy"> & { by?: string; limit: number };

/** Most claims find a clear task among the first few, and need not read the paths of the rest. */
const BATCHES: Selection[] = [{ limit: 100 }, { offset: 100 }];

/** The ready tasks that are meant for the caller, and then those open to all. */
export function offeredTasks(options: Wanted): Task[] {
  return offersTo(options)
    .flatMap((where) => selectTasks({ ...options, where }))
    .take(options.limit)
    .toArray();
}

/** The same, less those that have a path which `isTaken`. */
export function clearTasks(options: Wanted & { isTaken: (path: string) => boolean }): Task[] {
  const { db, orderBy, isTaken } = options;
  const isClear = ([, stored]: unknown[]): boolean =>
    stored === "" || !String(stored).split(",").some(isTaken);
  const batch = (selection: Selection): unknown[][] =>
    narrow(
      db.select({ id: tasks.id, paths: tasks.paths }).from(tasks).$dynamic(),
      selection,
      tasks.id,
    ).values();
  return offersTo(options)
    .flatMap((where) =>
      BATCHES.values().flatMap((range) =>
        batch({ where, orderBy, ...range })
          .values()
          .filter(isClear),
      ),
    )
    .take(options.limit)
    .map(([id]) => findTask({ ...options, id: id as number }))
    .toArray();
}

function offersTo({ by, where }: Wanted): IteratorObject<SQL | undefined> {
  const names = by === undefined ? [] : namesFor(by);
  return [...names.map((name) => eq(tasks.assignee, name)), isNull(tasks.assignee)]
    .values()
    .map((audience) => and(isReady, audience, where));
}
