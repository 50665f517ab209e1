import { and, eq, type SQL } from "drizzle-orm";
import { tasks } from "../../db/schema/tasks";
import { optional, required } from "../../input/fields";
import { duration, timeBefore } from "../../input/time";
import * as values from "../../input/values";
import type { Task } from "../../model";
import { type Context, defineOperation } from "../operation";
import { goneClaims } from "../sessions";
import { applyMove, type MoveInput } from "./apply-move";
import { note } from "./moves";
import { idleSince, selectTasks } from "./rows";

export const releaseStale = defineOperation({
  name: "releaseStale",
  summary: "Return claims that have been idle for a while to pending",
  writes: true,
  policy: "release",
  input: { stale: required(duration, "How long idle, such as 30m"), note, ...values.author },
  run({ input, ...context }): { tasks: Task[] } {
    const text = `The claim had been idle for over ${input.stale}.`;
    return releaseAll({ ...context, input, text, where: idleSince(timeBefore(context.now, input.stale)) });
  },
});

export const releaseGone = defineOperation({
  name: "releaseGone",
  summary: "Return the claims of sessions that have ended to pending",
  writes: true,
  policy: "release",
  input: { claimedBy: optional(values.name, "Only this name's"), note, ...values.author },
  run({ input: { claimedBy, ...input }, ...context }): { tasks: Task[] } {
    const where = and(goneClaims(context), claimedBy ? eq(tasks.claimedBy, claimedBy) : undefined);
    return releaseAll({ ...context, input, text: "Its session had ended.", where });
  },
});

function releaseAll(options: Context & { where: SQL | undefined; input: MoveInput; text: string }): {
  tasks: Task[];
} {
  const { where, input, ...context } = options;
  const release = (task: Task): Task =>
    applyMove({ ...context, move: "release", task, input: { ...input, force: true } }).task;
  return { tasks: selectTasks({ ...context, where }).map(release) };
}
