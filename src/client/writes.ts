/** What a person does from the board or the monitor, as data: the request, what to ask first, and what to say after. */

import type { InputOf, OperationName, ResultOf } from "../commands/table";
import type { Moved } from "../commands/tasks/apply-move";
import type { TaskDetail } from "../commands/tasks/show";
import type { Message } from "../db/schema/messages";
import { EDITABLE, type Editable } from "../input/task-fields";
import {
  hasMoved,
  idList,
  MOVES,
  type MoveName,
  type PlanList,
  planItems,
  STATES,
  type Task,
} from "../model";

export interface Write {
  operation: OperationName;
  /** Without what the person has yet to type. */
  input: Record<string, unknown>;
  /** The task as it was on the screen. The queue refuses if it has changed since. */
  seen?: Task;
  move?: MoveName;
  report(result: never): Outcome;
}

export interface Outcome {
  text: string;
  undo?: Write;
  /** The id of a new task. */
  added?: number;
}

/** The moves that ask for a note. */
export const NOTE_QUESTIONS: Partial<Record<MoveName, { prompt: string; isRequired?: true }>> = {
  block: { prompt: "What is in the way?", isRequired: true },
  submit: { prompt: "Note for the reviewer" },
  sendBack: { prompt: "What must change?", isRequired: true },
  cancel: { prompt: "Why is it dropped?" },
  takeOver: { prompt: "Note" },
};

/** How much of a task's history is read for its latest comments. */
export const RECENT = 10;

const TICKS = { steps: ["check", "uncheck"], acceptance: ["checkAccept", "uncheckAccept"] } as const;

export function warningsOf(task: Task, move: MoveName, by: string | null | undefined): string[] {
  const { id, claimedBy, waitingFor, childrenOpen } = task;
  const { guarded, to } = MOVES[move];
  const overrides =
    (guarded || move === "takeOver" || move === "cancel") && claimedBy !== null && claimedBy !== by;
  return [
    overrides && `#${id} is ${claimedBy}'s claim.`,
    to === "done" && waitingFor.length > 0 && `#${id} still waits for ${idList(waitingFor)}.`,
    !STATES[to].active && childrenOpen > 0 && `#${id} still has open children.`,
  ].filter((warning) => warning !== false);
}

export function moving(task: Task, move: MoveName, isForced = false): Write {
  const { id } = task;
  const { operation, past } = MOVES[move];
  const input = {
    ...(move === "takeOver" && { takeOver: true }),
    // Nothing holds up a cancellation, so it takes no such field.
    ...(isForced && move !== "cancel" && { force: true }),
  };
  const report = ({ task: { updatedAt }, overrode, freed = [] }: Moved): Outcome => {
    if (updatedAt === task.updatedAt) return { text: `#${id} is already ${task.status}.` };
    const made = `${past} #${id}${overrode ? `, which was ${overrode}'s claim` : ""}.`;
    return {
      text: freed.length > 0 ? `${made} Freed ${idList(freed.map((other) => other.id))}.` : made,
      undo: write("undoMove", { id, movedAt: updatedAt }, () => ({
        text: `#${id} is back in ${task.status}.`,
      })),
    };
  };
  return { ...onTask(task, write(operation, input, report)), move };
}

export function adding(): Write {
  return write("addTask", {}, ({ task }) => ({ text: `Added #${task.id}.`, added: task.id }));
}

export function editing(task: Task): Write {
  return onTask(
    task,
    write("updateTask", {}, () => ({ text: `Updated #${task.id}.` })),
  );
}

export function commenting(task: Task): Write {
  return onTask(
    task,
    write("addComment", {}, () => ({ text: `Commented on #${task.id}.` })),
  );
}

/** `item` counts from 1. */
export function ticking(task: Task, list: PlanList, item: number): Write {
  const isDone = planItems(task.plan, list)[item - 1]?.done;
  const text = `${isDone ? "Unticked" : "Ticked"} ${list === "steps" ? "step" : "criterion"} ${item}.`;
  return onTask(
    task,
    write("planCard", { [TICKS[list][isDone ? 1 : 0]]: item }, () => ({ text })),
  );
}

export function posting(replyTo?: Message): Write {
  const report = ({ message }: { message: Message }): Outcome => ({ text: `Posted message #${message.id}.` });
  return replyTo ? write("replyToMessage", { id: replyTo.id }, report) : write("addMessage", {}, report);
}

export function acknowledging({ id }: Message): Write {
  return write("ackMessage", { id }, () => ({ text: `Acknowledged message #${id}.` }));
}

export function resolving(message: Message): Write {
  const { id } = message;
  return write("resolveMessage", { id }, () => ({
    text: `Resolved message #${id}.`,
    undo: reopening(message),
  }));
}

export function reopening({ id }: Message): Write {
  return write("reopenMessage", { id }, () => ({ text: `Message #${id} is open again.` }));
}

/** The queue looks again at whether the agent is gone. */
export function releasingClaimsOf(name: string): Write {
  return write("releaseGone", { claimedBy: name }, ({ tasks }) => ({
    text:
      tasks.length > 0
        ? `Released ${idList(tasks.map(({ id }) => id))}.`
        : `${name} has no claim whose session is gone.`,
  }));
}

/**
 * Once told what has changed, the person may send a refused write again on the task as it is now. This gives what they
 * must be told, or null if they must start again, as a move must after a move.
 */
export function newsSince({ seen, move, input }: Write, { task, history }: TaskDetail): string[] | null {
  if (!seen || (move && hasMoved(seen, task))) return null;
  const isSent = (field: Editable): boolean => input[field] !== undefined;
  const values = EDITABLE.filter(
    (field) => (isSent(field) || field === "note") && String(seen[field]) !== String(task[field]),
  ).map(
    (field) =>
      `${isSent(field) ? "Resending replaces" : "See"} the new ${field}: ${task[field] ?? "nothing"}`,
  );
  const comments = history
    .filter(({ kind, at }) => kind === "commented" && at > seen.updatedAt)
    .map(({ by, text }) => `${by ?? "Somebody"} commented: ${text}`);
  const children = task.childrenOpen > seen.childrenOpen ? ["It has a new open child."] : [];
  return [...values, ...comments, ...children];
}

export function withFields(request: Write, fields: object): Write {
  return { ...request, input: { ...request.input, ...fields } };
}

function onTask(task: Task, request: Write): Write {
  return { ...withFields(request, { id: task.id }), seen: task };
}

function write<Name extends OperationName>(
  operation: Name,
  input: Partial<InputOf<Name>>,
  report: (result: ResultOf<Name>) => Outcome,
): Write {
  return { operation, input, report };
}
