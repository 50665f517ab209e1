import { and, count, like, sql } from "drizzle-orm";
import { among, type Db, preparedOnce } from "../../db/queries";
import { isBlocked, tasks } from "../../db/schema/tasks";
import { unique } from "../../lib/collections";
import { taskMentions } from "./mentions";

/** Reads the tasks and names in what a task is said to be blocked by. */

/** "PR #12" and "issue #12" are a forge's numbers. */
const FORGE = /\b(pr|mr|pull|issue)s?\b/i;

const countDone = preparedOnce((db) =>
  db
    .select({ done: count() })
    .from(tasks)
    .where(and(among(tasks.id, sql.placeholder("ids")), sql`+status = 'done'`))
    .prepare(),
);

/** A bare number counts, since a shell takes an unquoted #2 for a comment. */
export function blockerIds(text: string): number[] {
  if (/^\d{1,12}([, ]+\d{1,12})*$/.test(text)) return unique(text.split(/[, ]+/).map(Number));
  return text.includes("#") && !FORGE.test(text) ? taskMentions(text) : [];
}

/** True if the text names tasks, and all of them are done. */
export function isOver({ db, blocker }: { db: Db; blocker: string }): boolean {
  const ids = blockerIds(blocker);
  return ids.length > 0 && countDone(db).get({ ids: JSON.stringify(ids) })?.done === ids.length;
}

/** The blocked tasks that name this one as their blocker. */
export function blockedIds({ db, id }: { db: Db; id: number }): number[] {
  return db
    .select({ id: tasks.id, blockedBy: tasks.blockedBy })
    .from(tasks)
    .where(and(isBlocked, like(tasks.blockedBy, `%${id}%`)))
    .all()
    .flatMap((task) => (blockerIds(task.blockedBy ?? "").includes(id) ? task.id : []));
}
