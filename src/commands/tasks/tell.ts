import { LIMITS } from "../../input/values";
import { clip } from "../../lib/clip";
import { unique } from "../../lib/collections";
import { MOVES, type MoveName, type Notice, type Task } from "../../model";
import type { Author } from "../events/record";
import { mentionsIn } from "../messages/mentions";
import { post } from "../messages/rows";
import type { Context } from "../operation";
import { blockedIds } from "./blockers";
import { tasksById } from "./rows";

/** Turns what happens to a task into messages for those who must hear of it. */

/** Mentions in `said` reach their names too. Nobody is told of what they did themselves. */
export function tell(
  options: Context & {
    task: Task;
    notice: Notice;
    by?: string | null;
    to: (string | null)[];
    lead?: string;
    said?: string | null;
  },
): string[] {
  const { db, now, task, notice, by = null, lead, said } = options;
  const mentions = unique([...options.to, ...mentionsIn(said ?? "")]).filter(
    (name): name is string => name !== null && name !== by,
  );
  const body = clip([lead, said].filter(Boolean).join(": "), LIMITS.text);
  if (mentions.length > 0) post({ db, now, body, by, mentions, taskId: task.id, notice });
  return mentions;
}

export function tellOfMove(
  options: Context & { move: MoveName; task: Task; input: Author & { note?: string | null } },
): void {
  const { move, task, input } = options;
  const { tells, event, past } = MOVES[move];
  if (!tells) return;
  const duplicate = task.duplicateOf === null ? "" : ` as a duplicate of #${task.duplicateOf}`;
  tell({
    ...options,
    notice: event as Notice,
    by: input.by,
    to: tells === "owner" ? [task.claimedBy] : [],
    lead: `${past} #${task.id}${duplicate}`,
    said: input.note ?? (tells === "owner" ? input.intent : null),
  });
}

/** Tells the owners of the tasks that were blocked by one that has closed, and returns those tasks. */
export function tellBlocked(options: Context & { blocker: Task; by?: string | null }): Task[] {
  const { blocker } = options;
  const isDone = blocker.status === "done";
  const blocked = tasksById({ ...options, ids: blockedIds({ ...options, id: blocker.id }) });
  const concerned = blocked.filter((task) => task.canGoOn || !isDone);
  for (const task of concerned) {
    const owner = task.claimedBy ?? task.assignee;
    const lead = isDone
      ? `#${blocker.id} is done, so #${task.id} can go on`
      : `#${blocker.id} was cancelled, and #${task.id} is blocked by it`;
    // It is news even to an owner who closed the blocker, and one's own message is never unread.
    tell({
      ...options,
      task,
      notice: "unblocked",
      by: owner === options.by ? null : options.by,
      to: [owner],
      lead,
    });
  }
  return concerned;
}
