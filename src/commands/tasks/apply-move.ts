import { PigeonError } from "../../errors";
import { idList, MOVES, type MoveName, reached, STATES, type Status, type Task } from "../../model";
import type { Author } from "../events/record";
import type { Context } from "../operation";
import { isAnothers, noteClaim, refuseIfHeldElsewhere } from "../sessions";
import { changeTask, type TaskPatch } from "./change";
import { dependentIds } from "./links";
import { refreshReadiness } from "./readiness";
import { openChildrenOf } from "./rows";
import { tellBlocked, tellOfMove } from "./tell";

export interface Moved {
  task: Task;
  /** The owner, when the move went through on somebody else's claim. */
  overrode?: string;
  /** From `done` and `cancel`: the tasks that were waiting only for this one. */
  freed?: Task[];
  /** From `done`: the blocked tasks that can now go on, if there are any. */
  unblocked?: Task[];
  alreadyDone?: true;
}

export type MoveInput = Author &
  Partial<Pick<Task, "note" | "blockedBy" | "duplicateOf" | "paths">> & { force?: boolean };

/** Makes a move as the table of moves describes it, and tells the tasks and people that it concerns. */
export function applyMove(
  options: Context & { move: MoveName; task: Task; input: MoveInput; text?: string },
): Moved {
  const { move, task, input, text, ...context } = options;
  const { from, to, owner, guarded, event } = MOVES[move];
  if (!from.includes(task.status)) throw wrongState({ move, task });
  const overridden = guarded && checkOwner({ ...context, task, input });
  if (to === "done" && task.childrenOpen > 0 && !input.force)
    throw childrenAreOpen({ ...context, move, task });
  const patch = (at: string): TaskPatch => ({
    status: to,
    ...(owner === "caller" && { claimedBy: input.by ?? null, ...placeOfClaim(context) }),
    ...(owner === "cleared" && {
      claimedBy: null,
      claimedAt: null,
      submittedAt: null,
      ...placeOfClaim({ caller: {} }),
    }),
    note: input.note,
    paths: input.paths,
    ...(to === "blocked" ? { blockedBy: input.blockedBy } : { blockedBy: null, blockedAt: null }),
    ...(to === "cancelled" ? { duplicateOf: input.duplicateOf } : { duplicateOf: null, cancelledAt: null }),
    doneAt: null,
    ...((to !== task.status || owner === "caller") && reached(to, at)),
  });
  const moved = changeTask({ ...context, task, kind: event, author: input, text, patch });
  if (owner === "caller") noteClaim({ ...context, by: input.by });
  tellOfMove({ ...context, ...overridden, move, before: task, task: moved, input });
  if (STATES[task.status].active && STATES[to].active) return { task: moved, ...overridden };
  const effects = passOn({ ...context, before: task, task: moved, author: input });
  return STATES[to].active ? { task: moved } : { task: moved, ...overridden, ...effects };
}

/** Passes a task's closing or reopening on to the tasks that wait for it. */
export function passOn(
  options: Context & { before: Task; task: Task; author: Author },
): Pick<Moved, "freed" | "unblocked"> {
  const { before, task, author, ...context } = options;
  const waiting = [...dependentIds({ ...context, id: task.id }), task.parent];
  const freed = refreshReadiness({ ...context, ids: waiting, author });
  const isNews = STATES[task.status].active !== STATES[before.status].active;
  const unblocked = isNews ? tellBlocked({ ...context, blocker: task, by: author.by }) : [];
  return { freed, ...(unblocked.length > 0 && { unblocked }) };
}

/** A named caller cannot move somebody else's claim by accident, such as its successor's. */
export function checkOwner(options: Context & { task: Task; input: MoveInput }): Pick<Moved, "overrode"> {
  const { task, input, caller } = options;
  const owner = task.claimedBy;
  if (owner === null) return {};
  if (!input.force) refuseIfHeldElsewhere(options);
  if (owner === input.by) return isAnothers(options) && input.force ? { overrode: owner } : {};
  // A person's configured name is only a default. So is an agent's, in the session that claimed under --by.
  const isDefault = caller.session ? caller.nameFrom && task.session === caller.session.id : caller.nameFrom;
  if (!input.by || isDefault || input.force) return { overrode: owner };
  const message = `Task ${task.id} is ${owner}'s claim, not ${input.by}'s.`;
  const hint = task.gone
    ? "Its session is gone, so `pigeon release --gone` frees it; or add --force."
    : "Leave it to them, or add --force.";
  throw new PigeonError("conflict", message, hint, ["force"]);
}

function placeOfClaim({ caller }: Pick<Context, "caller">): Pick<Task, "session" | "worktree" | "branch"> {
  return {
    session: caller.session?.id ?? null,
    worktree: caller.worktree ?? null,
    branch: caller.branch ?? null,
  };
}

export function childrenAreOpen(options: Context & { move: MoveName; task: Task }): PigeonError {
  const { move, task } = options;
  const open = openChildrenOf({ ...options, limit: 10 });
  const rest = task.childrenOpen > open.length ? ` +${task.childrenOpen - open.length}` : "";
  const message = `Cannot ${verbFor(move)} task ${task.id}: it has open children, ${idList(open.map(({ id }) => id))}${rest}.`;
  return new PigeonError("conflict", message, "Finish or cancel those first, or add --force.", ["force"]);
}

export function wrongState({ move, task }: { move: MoveName; task: Task }): PigeonError {
  const { id, status, claimedBy } = task;
  const owner =
    claimedBy && status !== "cancelled"
      ? ` ${status === "blocked" || status === "review" ? "and belongs to" : "by"} ${claimedBy}`
      : "";
  const held = `\`pigeon claim\` takes the next free task; \`pigeon release ${id}\` frees this one, and --take-over makes it yours.`;
  const closed = `\`pigeon reopen ${id}\` makes it pending again.`;
  const hints: Partial<Record<Status, string>> = {
    review: `It waits for a reviewer, who accepts it with \`pigeon done ${id}\` or sends it back with \`pigeon reopen ${id} --note WHY\`.`,
    done: closed,
    cancelled: closed,
    ...(move === "claim" && { claimed: held, blocked: held }),
    ...(move === "submit" && { pending: `\`pigeon claim ${id}\` takes it first.` }),
  };
  return new PigeonError(
    "conflict",
    `Cannot ${verbFor(move)} task ${id}: it is ${move === "claim" ? "already " : ""}${status === "review" ? "in " : ""}${status}${owner}.`,
    hints[status] ?? `\`pigeon show ${id}\` shows its history.`,
  );
}

function verbFor(move: MoveName): string {
  return MOVES[move].label.toLowerCase();
}
