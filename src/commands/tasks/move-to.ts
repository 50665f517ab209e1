import { invalid, PigeonError } from "../../errors";
import { type Fields, optional, pick, readFields, required, text, toggle } from "../../input/fields";
import * as values from "../../input/values";
import { recordFrom } from "../../lib/collections";
import { MOVE_NAMES, MOVES, type MoveName, moveBetween, STATUSES, type Status } from "../../model";
import { defineOperation, type Operation } from "../operation";
import { enforceRequirements } from "../requirements";
import type { Moved } from "./apply-move";
import { claimTask } from "./claims";
import { blockTask, finishTask, note, releaseTask, reopenTask } from "./moves";
import { findTask, taskId } from "./rows";

export const MOVE_OPERATIONS: Record<MoveName, Operation<Fields, Moved>> = {
  claim: claimTask,
  done: finishTask,
  block: blockTask,
  release: releaseTask,
  reopen: reopenTask,
};

const OTHER_NAMES: Record<string, Status> = {
  ...recordFrom(MOVE_NAMES, (move) => MOVES[move].to),
  backlog: "pending",
  todo: "pending",
  inprogress: "claimed",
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
    ...values.author,
  },
  run({ input: { to, from, ...given }, ...context }): Moved {
    const { id, status, claimedBy } = findTask({ ...context, id: given.id });
    if (from && from !== status) {
      const message = `Task ${id} has moved: it is now ${status}${claimedBy ? `, and ${claimedBy}'s` : ""}.`;
      throw new PigeonError("conflict", message, "Look at it again before moving it.");
    }
    const move = MOVE_OPERATIONS[moveBetween(status, to)];
    if (given.blockedBy && to !== "blocked") throw invalid("blockedBy applies only when blocking.");
    const reason = to === "blocked" ? (given.note ?? given.intent ?? undefined) : given.note;
    const input = readFields(move.input, { ...given, note: reason });
    enforceRequirements({ prefix: move.policy, input, keys: context.project.require });
    return move.run({ ...context, input });
  },
});
