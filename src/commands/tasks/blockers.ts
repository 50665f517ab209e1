/** Reads the tasks in what a task is said to be blocked by. */

import { and, count, like, sql } from "drizzle-orm";
import { among, type Db, preparedOnce } from "../../db/queries";
import { isBlocked, tasks } from "../../db/schema/tasks";
import { unique } from "../../lib/collections";
import { taskMentions } from "./mentions";

/** "PR #12" and "issue #12" are a forge's numbers. */
const FORGE = /\b(pr|mr|pull|issue)s?\b/i;
/** Bare numbers count, since a shell takes an unquoted #2 for a comment. */
const NUMBERS = /^\d{1,12}([, ]+\d{1,12})*$/;
const REFERENCES_AND_FILLER = /#?\d+|\b(tasks?|and|waiting|waits|needs|blocked|on|for|by|after)\b|[\s,.&+]/gi;

const countDone = preparedOnce((db) =>
  db
    .select({ done: count() })
    .from(tasks)
    .where(and(among(tasks.id, sql.placeholder("ids")), sql`+status = 'done'`))
    .prepare(),
);

/** True if the text names tasks, and all of them are done. */
export function namesDoneTasks({ db, text }: { db: Db; text: string }): boolean {
  const ids = blockerIds(text);
  return ids.length > 0 && countDone(db).get({ ids: JSON.stringify(ids) })?.done === ids.length;
}

/** True if it also names nothing else, as "#2 and a token from ops" does. */
export function isOver({ db, text }: { db: Db; text: string }): boolean {
  return text.replace(REFERENCES_AND_FILLER, "") === "" && namesDoneTasks({ db, text });
}

/** The same text, with each task that it names given the id that `map` returns. */
export function withBlockerIds({ text, map }: { text: string; map: (id: number) => number }): string {
  const ids = blockerIds(text);
  const reference = NUMBERS.test(text) ? /\d+/g : /(?<=(?:^|[^\w&#])#)\d+\b/g;
  return text.replace(reference, (digits) =>
    ids.includes(Number(digits)) ? String(map(Number(digits))) : digits,
  );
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

function blockerIds(text: string): number[] {
  if (NUMBERS.test(text)) return unique(text.split(/[, ]+/).map(Number));
  return text.includes("#") && !FORGE.test(text) ? taskMentions(text) : [];
}
