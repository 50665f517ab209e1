import { invalid, PigeonError } from "../errors";
import { type Fields, optional, parseFields, required } from "../input/fields";
import { pick, text, toggle } from "../input/types";
import * as values from "../input/values";
import { STATUSES, type Status } from "../model";
import { claimTask } from "./claims";
import { blockTask, finishTask, type Moved, note, releaseTask, reopenTask } from "./moves";
import { defineOperation, type Operation } from "./operation";
import { enforceRequirements } from "./requirements";
import { findTask, taskId } from "./task-rows";

const OTHER_NAMES: Record<string, Status> = {
  backlog: "pending",
  todo: "pending",
  release: "pending",
  reopen: "pending",
  inprogress: "claimed",
  claim: "claimed",
  block: "blocked",
};

const column = text("column", (value) => {
  const word = value.toLowerCase().replace(/[\s_-]/g, "");
  return Object.hasOwn(OTHER_NAMES, word) ? (OTHER_NAMES[word] as Status) : pick(STATUSES, value);
});

/** For surfaces that think in columns. It is the matching move, with that move's rules and required fields. */
export const moveTask = defineOperation({
  name: "moveTask",
  summary: "Move a task to a column: claim, release, block, finish or reopen it",
  writes: true,
  input: {
    id: taskId,
    to: required(column, "pending (Backlog), claimed (In Progress), blocked or done"),
    from: optional(column, "Refuse unless it is still in this column"),
    note: { ...note, about: "A new current note; blocking falls back to the intent" },
    blockedBy: blockTask.input.blockedBy,
    force: optional(toggle, "Override another's claim, or unfinished prerequisites"),
    by: values.by,
    intent: values.intent,
  },
  run({ input: { to, from, ...given }, ...context }): Moved {
    const { id, status, claimedBy } = findTask({ ...context, id: given.id });
    if (from && from !== status) {
      const message = `Task ${id} has moved: it is now ${status}${claimedBy ? `, and ${claimedBy}'s` : ""}.`;
      throw new PigeonError("conflict", message, "Look at it again before moving it.");
    }
    const moves = {
      pending: status === "done" ? reopenTask : releaseTask,
      claimed: claimTask,
      blocked: blockTask,
      done: finishTask,
    };
    const move = moves[to] as Operation<Fields, Moved>;
    if (given.blockedBy && to !== "blocked") throw invalid("blockedBy applies only when blocking.");
    const input = parseFields(move.input, {
      ...given,
      note: to === "blocked" ? (given.note ?? given.intent ?? undefined) : given.note,
    });
    enforceRequirements({ prefix: move.policy, input, keys: context.project.require });
    return move.run({ ...context, input });
  },
});
