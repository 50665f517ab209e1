/** Turns what happens to a task into messages for those who must hear of it. */

import { and, eq, gt, inArray, isNotNull, isNull, lt } from "drizzle-orm";
import type { Db } from "../../db/queries";
import { type Activity, events } from "../../db/schema/events";
import { type Message, messages } from "../../db/schema/messages";
import { LIMITS } from "../../input/values";
import { clip } from "../../lib/clip";
import { unique } from "../../lib/collections";
import { MOVES, type MoveName, type Notice, STATES, type Task } from "../../model";
import type { Author } from "../events/record";
import { directOf, mentionsIn } from "../messages/mentions";
import { post, resolveOne, selectMessages } from "../messages/rows";
import type { Context } from "../operation";
import { isAnothers } from "../sessions";
import { blockedIds } from "./blockers";
import { tasksById } from "./rows";

/** These say how a task stands, so its next move makes them untrue. */
const PASSING: Notice[] = ["blocked", "submitted", "sent-back", "cancelled", "unblocked"];
const CODE = /```.*?```|`[^`\n]*`/gs;

/** Tells the owner and the names in `said`, outside its code. Nobody is told of what they did themselves. */
export function tell(
  options: Context & {
    task: Task;
    notice: Notice;
    by?: string | null;
    owner: string | null;
    /** The task as its owner held it, if that has just changed. */
    before?: Task;
    lead?: string;
    said?: string | null;
  },
): string[] {
  const { db, now, caller, task, notice, by = null, owner, lead, said } = options;
  const named = mentionsIn(said?.replace(CODE, "") ?? "");
  const held = options.before ?? task;
  // Another session under the author's own name is somebody else.
  const isOwnerElsewhere = isAnothers({ ...options, task: held });
  const mentions = unique([...(owner ? [owner] : []), ...named]).filter(
    (name) => name !== by || (name === owner && isOwnerElsewhere),
  );
  if (mentions.length === 0) return [];
  const body = clip([lead, said].filter(Boolean).join(": "), LIMITS.text);
  const toSession = owner && !named.includes(owner) ? (held.session ?? undefined) : undefined;
  post({
    db,
    now,
    caller,
    body,
    by,
    mentions,
    direct: directOf({ name: owner, named }),
    toSession,
    taskId: task.id,
    notice,
  });
  return mentions;
}

export function tellOfMove(
  options: Context & {
    move: MoveName;
    before: Task;
    overrode?: string;
    task: Task;
    input: Author & { note?: string | null };
  },
): void {
  const { move, before, task, input } = options;
  const { tellsOwner, event, past } = MOVES[move];
  if ((["status", "note", "claimedBy", "session"] as const).every((key) => task[key] === before[key])) return;
  if (task.status !== before.status) resolvePassing({ ...options, by: input.by });
  const isOwnSession = before.session === options.caller.session?.id;
  const wasOverridden =
    options.overrode !== undefined &&
    !isOwnSession &&
    (before.session !== null || before.status === "review");
  const isTaken =
    wasOverridden ||
    (move !== "accept" &&
      !tellsOwner &&
      STATES[before.status].held &&
      !before.gone &&
      isAnothers({ ...options, task: before }));
  const owner = tellsOwner || isTaken ? (before.claimedBy ?? before.assignee) : null;
  const lead = `${past} #${task.id}${asDuplicate(task)}${isTaken ? ", which was your claim" : ""}`;
  tell({ ...options, notice: event, by: input.by, owner, lead, said: input.note ?? (owner && input.intent) });
}

/** Tells the owners of the tasks that are blocked by one that has closed or reopened, and returns those that can go on. */
export function tellBlocked(options: Context & { blocker: Task; by?: string | null }): Task[] {
  const { blocker } = options;
  const blocked = tasksById({ ...options, ids: blockedIds({ ...options, id: blocker.id }) });
  for (const task of blocked) {
    if (STATES[blocker.status].active) resolvePassing({ ...options, task, notices: ["unblocked"] });
    const owner = task.claimedBy ?? task.assignee;
    const outcome = task.canGoOn
      ? `so #${task.id} can go on`
      : `and #${task.id} is blocked by ${task.blockedBy}`;
    const lead = `#${blocker.id} is ${blocker.status}${asDuplicate(blocker)}, ${outcome}`;
    // It is news even to an owner who closed the blocker, and one's own message is never unread.
    tell({
      ...options,
      task,
      notice: "unblocked",
      by: owner === options.by ? null : options.by,
      owner,
      lead,
    });
  }
  return blocked.filter((task) => task.canGoOn);
}

/** The notices about a task that a move made untrue, and so resolved. */
export function noticesEndedBy({ db, task, move }: { db: Db; task: Task; move: Activity }): Message[] {
  const resolvedSince = db
    .select({ id: events.messageId })
    .from(events)
    .where(and(gt(events.id, move.id), eq(events.kind, "resolved")));
  const where = and(
    eq(messages.taskId, task.id),
    isNotNull(messages.resolvedAt),
    inArray(messages.id, resolvedSince),
    inArray(messages.notice, PASSING),
    lt(messages.createdAt, move.at),
  );
  return selectMessages({ db, where });
}

export function resolvePassing(
  options: Context & { task: Task; by?: string | null; notices?: Notice[] },
): void {
  const where = and(
    eq(messages.taskId, options.task.id),
    isNull(messages.resolvedAt),
    inArray(messages.notice, options.notices ?? PASSING),
  );
  for (const message of selectMessages({ db: options.db, where })) resolveOne({ ...options, message });
}

function asDuplicate({ duplicateOf }: Task): string {
  return duplicateOf === null ? "" : ` as a duplicate of #${duplicateOf}`;
}
