/** How tasks are tied to one another: by prerequisites, and as parent and child. */

import { eq, isNotNull, or, sql } from "drizzle-orm";
import { type Db, placeholders, preparedOnce } from "../../db/queries";
import { links } from "../../db/schema/derived";
import { tasks } from "../../db/schema/tasks";
import type { Ref } from "../../input/values";
import type { Task } from "../../model";
import { findTaskRow } from "../find";

const deleteLinks = preparedOnce((db) =>
  db
    .delete(links)
    .where(eq(links.taskId, sql.placeholder("id")))
    .prepare(),
);
const insertLink = preparedOnce((db) => db.insert(links).values(placeholders(links)).prepare());
const selectDependents = preparedOnce((db) =>
  db
    .select({ id: links.taskId })
    .from(links)
    .where(eq(links.afterId, sql.placeholder("id")))
    .prepare(),
);
const selectChildren = preparedOnce((db) =>
  db
    .select({ id: tasks.id })
    .from(tasks)
    .where(eq(tasks.parent, sql.placeholder("id")))
    .prepare(),
);

export function storeLinks({ db, id, after }: { db: Db; id: number; after: readonly number[] }): void {
  deleteLinks(db).run({ id });
  for (const afterId of after) insertLink(db).run({ taskId: id, afterId });
}

export function dependentIds({ db, id }: { db: Db; id: number }): number[] {
  return selectDependents(db)
    .all({ id })
    .map((row) => row.id);
}

export function childIds({ db, id }: { db: Db; id: number }): number[] {
  return selectChildren(db)
    .all({ id })
    .map((row) => row.id);
}

/** Its parent, its parent's parent, and so on. */
export function ancestorIds({ db, id }: { db: Db; id: Ref }): number[] {
  const ancestors = new Set<number>();
  for (let { parent } = findTaskRow({ db, id }); parent !== null && !ancestors.has(parent); ) {
    ancestors.add(parent);
    ({ parent } = findTaskRow({ db, id: parent }));
  }
  return [...ancestors];
}

/** Every task that has a parent or a prerequisite. */
export function linkedTasks(db: Db): Pick<Task, "id" | "after" | "parent">[] {
  return db
    .select({ id: tasks.id, after: tasks.after, parent: tasks.parent })
    .from(tasks)
    .where(or(isNotNull(tasks.parent), sql`${tasks.after} != '[]'`))
    .all();
}
