/** Which blocked tasks wait for a name. The queries only narrow them down, from an index alone. */

import { and, eq, isNull, like, ne, or, type SQL, sql } from "drizzle-orm";
import { among } from "../../db/queries";
import { messages } from "../../db/schema/messages";
import { isBlocked, tasks } from "../../db/schema/tasks";
import { namesFor, reaches, type Task } from "../../model";
import { matchingMessages } from "../messages/filters";
import { mentionsIn } from "../messages/mentions";
import { selectMessages } from "../messages/rows";
import type { Context } from "../operation";
import { findTask } from "../tasks/rows";

/** Those that the name can take up again: its own, and those that are nobody's. */
export function resumableTasks(options: Context & { name?: string }): IteratorObject<Task> {
  const { name } = options;
  return blockedTasks({ ...options, where: mayResume(name) }).filter((task) => canResume({ task, name }));
}

/** Those too, and the ones whose blocker or note names it. */
export function blockedFor(options: Context & { name: string }): IteratorObject<Task> {
  const { db, name } = options;
  // A note that mentions a name leaves a notice, which is open for as long as the task is blocked.
  const notices = selectMessages({
    db,
    where: and(matchingMessages({ mentioned: name }), eq(messages.notice, "blocked")),
  });
  const asking = notices.flatMap(({ taskId }) => taskId ?? []);
  const where = or(
    mayResume(name),
    ...namesFor(name).map((address) => like(tasks.blockedBy, `%${address.replace(/[^ -~]/gu, "_")}%`)),
    and(isNull(tasks.blockedBy), ne(tasks.claimedBy, name)),
    among(tasks.id, asking),
  );
  return blockedTasks({ ...options, where }).filter((task) =>
    task.canGoOn ? canResume({ task, name }) : waitsFor({ task, name }),
  );
}

function mayResume(name?: string): SQL | undefined {
  const owned = name === undefined ? undefined : or(isNull(tasks.claimedBy), eq(tasks.claimedBy, name));
  return and(sql`${tasks.blockedBy} glob '*[0-9]*'`, owned);
}

function canResume({ task, name }: { task: Task; name?: string }): boolean {
  return (
    task.canGoOn &&
    (name === undefined ||
      (task.claimedBy ? task.claimedBy === name : namesFor(name).includes(task.assignee ?? name)))
  );
}

/** Somebody else's task that names nobody and nothing waits for whoever can help, as a review does. */
function waitsFor({ task, name }: { task: Task; name: string }): boolean {
  const blocker = task.blockedBy?.toLowerCase();
  const mentions = mentionsIn(task.note ?? "");
  if (blocker === undefined && mentions.length === 0)
    return task.claimedBy !== null && task.claimedBy !== name;
  const words = blocker?.split(/[\s,;@]+|['’]s\b|[.:!?](?!\S)/) ?? [];
  return (
    blocker === name ||
    namesFor(name).some((word) => words.includes(word)) ||
    (task.claimedBy !== name && reaches({ mentions }, name))
  );
}

function blockedTasks(options: Context & { where: SQL | undefined }): IteratorObject<Task> {
  const { db, where } = options;
  const rows = db.select({ id: tasks.id }).from(tasks).where(and(isBlocked, where)).orderBy(tasks.id).all();
  return rows.values().map(({ id }) => findTask({ ...options, id }));
}
