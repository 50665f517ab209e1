import { PigeonError } from "../../errors";
import { MOVES, type MoveName, reached, type Status, type Task } from "../../model";
import type { Author } from "../events/record";
import type { Context } from "../operation";
import { changeTask, type TaskPatch } from "./change";
import { updateDependents } from "./prerequisites";

/** `overrode` names the owner when the move went through on somebody else's claim. */
export interface Moved {
  task: Task;
  overrode?: string;
  /** From `done`: the tasks that were waiting only for this one. */
  freed?: Task[];
  alreadyDone?: true;
}

export type MoveInput = Author & Partial<Pick<Task, "note" | "blockedBy">> & { force?: boolean };

/** Makes a move as the table of moves describes it, and tells the task's dependents. */
export function applyMove(
  options: Context & { move: MoveName; task: Task; input: MoveInput; text?: string },
): Moved {
  const { move, task, input, ...context } = options;
  const { from, to, owner, guarded, event } = MOVES[move];
  if (!from.includes(task.status)) throw wrongState({ move, task });
  const overridden = guarded && checkOwner({ task, input });
  const patch = (at: string): TaskPatch => ({
    status: to,
    ...(owner === "caller" && { claimedBy: input.by ?? null }),
    ...(owner === "cleared" && { claimedBy: null, claimedAt: null }),
    note: input.note,
    ...(to === "blocked" ? { blockedBy: input.blockedBy } : { blockedBy: null, blockedAt: null }),
    doneAt: null,
    ...(to !== task.status && reached(to, at)),
  });
  const moved = changeTask({ ...context, task, kind: event, author: input, patch });
  const freed =
    to === "done" || task.status === "done"
      ? updateDependents({ ...context, task: moved, author: input })
      : [];
  return { task: moved, ...overridden, ...(to === "done" && { freed }) };
}

/** A named caller cannot move somebody else's claim by accident, such as its successor's. */
export function checkOwner({ task, input }: { task: Task; input: MoveInput }): Pick<Moved, "overrode"> {
  const owner = task.claimedBy;
  if (owner === null || owner === input.by) return {};
  if (!input.by || input.force) return { overrode: owner };
  const message = `Task ${task.id} is ${owner}'s claim, not ${input.by}'s.`;
  throw new PigeonError("conflict", message, "Leave it to them, or add --force.", ["force"]);
}

export function wrongState({ move, task }: { move: MoveName; task: Task }): PigeonError {
  const { id, status, claimedBy } = task;
  const owner = claimedBy ? ` ${status === "blocked" ? "and belongs to" : "by"} ${claimedBy}` : "";
  const held = `\`pigeon claim\` takes the next free task; \`pigeon release ${id}\` frees this one.`;
  const hints: Partial<Record<Status, string>> = {
    done: `\`pigeon reopen ${id}\` makes it pending again.`,
    ...(move === "claim" && { claimed: held, blocked: held }),
  };
  return new PigeonError(
    "conflict",
    `Cannot ${move} task ${id}: it is ${move === "claim" ? "already " : ""}${status}${owner}.`,
    hints[status] ?? `\`pigeon show ${id}\` shows its history.`,
  );
}
