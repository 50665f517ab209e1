import { invalid, PigeonError } from "../../errors";
import {
  type Fields,
  optional,
  pick,
  plainKey,
  readFields,
  required,
  text,
  toggle,
} from "../../input/fields";
import * as values from "../../input/values";
import { recordFrom } from "../../lib/collections";
import { MOVE_NAMES, MOVES, moveBetween, STATUSES, type Status } from "../../model";
import { defineOperation, type Operation } from "../operation";
import { enforceRequirements } from "../requirements";
import type { Moved } from "./apply-move";
import { cancelTask } from "./cancel";
import { claimTask } from "./claims";
import { blockTask, finishTask, note, releaseTask, reopenTask, submitTask } from "./moves";
import { findTask, taskId } from "./rows";

const BY_NAME = { claimTask, finishTask, blockTask, releaseTask, submitTask, cancelTask, reopenTask };

export const MOVE_OPERATIONS = recordFrom(
  MOVE_NAMES,
  (move): Operation<Fields, Moved> => BY_NAME[MOVES[move].operation],
);

/** In lower case, with no spaces or dashes. */
export const OTHER_STATUS_NAMES: Record<string, Status> = {
  ...Object.fromEntries(
    MOVE_NAMES.filter((move) => move !== "takeOver").map((move) => [move.toLowerCase(), MOVES[move].to]),
  ),
  backlog: "pending",
  todo: "pending",
  inprogress: "claimed",
  inreview: "review",
  canceled: "cancelled",
};

const column = text("column", (value) => {
  const word = plainKey(value);
  return Object.hasOwn(OTHER_STATUS_NAMES, word)
    ? (OTHER_STATUS_NAMES[word] as Status)
    : pick(STATUSES, value);
});

/** For surfaces that think in columns. It is the matching move, with that move's rules and required fields. */
export const moveTask = defineOperation({
  name: "moveTask",
  summary: "Claim, release, block, submit, finish, cancel or reopen a task",
  writes: true,
  input: {
    id: taskId,
    to: required(column, "pending (Backlog), claimed (In Progress), blocked, review, done or cancelled"),
    from: optional(column, "Refuse unless it is still here. From review to claimed sends it back"),
    note: { ...note, about: "A new current note; blocking falls back to the intent" },
    blockedBy: blockTask.input.blockedBy,
    duplicateOf: optional(values.ref, "When cancelling: the task that covers it"),
    force: optional(toggle, "Override another's claim, or what holds the task up"),
    ...values.author,
  },
  run({ input: { to, from, ...given }, ...context }): Moved {
    const { id, status, claimedBy } = findTask({ ...context, id: given.id });
    if (from && from !== status) {
      const message = `Task ${id} has moved: it is now ${status}${claimedBy ? `, and ${claimedBy}'s` : ""}.`;
      throw new PigeonError("conflict", message, "Look at it again before moving it.");
    }
    const name = moveBetween(status, to);
    // An agent that only meant to claim the card must not send somebody's work back.
    if (name === "sendBack" && !from) {
      const hint = `Pick another task. To send this one back to its owner, give from: "review".`;
      throw new PigeonError(
        "conflict",
        `Task ${id} is in review${claimedBy ? `, and ${claimedBy}'s` : ""}.`,
        hint,
      );
    }
    const move = MOVE_OPERATIONS[name];
    if (given.duplicateOf !== undefined && to !== "cancelled")
      throw invalid("duplicateOf applies only when cancelling.");
    if (given.blockedBy && to !== "blocked") throw invalid("blockedBy applies only when blocking.");
    const reason = to === "blocked" ? (given.note ?? given.intent ?? undefined) : given.note;
    const input = readFields(move.input, { ...given, note: reason });
    enforceRequirements({ ...context, operation: move, input });
    return move.run({ ...context, input });
  },
});
