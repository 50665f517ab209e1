/** The writes that keys make, as data: which operation, what to ask first, and what to say afterwards. */

import type { Agent } from "../commands/agents/who";
import {
  ackMessage,
  addMessage,
  reopenMessage,
  replyToMessage,
  resolveMessage,
} from "../commands/messages/messages";
import type { Operation } from "../commands/operation";
import type { Moved } from "../commands/tasks/apply-move";
import { addComment } from "../commands/tasks/comment";
import { addTask, updateTask } from "../commands/tasks/edit";
import { MOVE_OPERATIONS, moveTask } from "../commands/tasks/move-to";
import { planCard } from "../commands/tasks/plan";
import { releaseGone } from "../commands/tasks/release-many";
import { undoMove } from "../commands/tasks/undo";
import type { Message } from "../db/schema/messages";
import type { Fields } from "../input/fields";
import { TASK_FIELDS } from "../input/task-fields";
import { MOVES, type MoveName, planItems, type Task } from "../model";
import { NOTE_QUESTIONS, outcomeOf, outcomeOfRelease, outcomeOfUndo } from "../output/move-words";

export interface Write {
  type: "write";
  operation: Operation;
  input: Record<string, unknown>;
  /** The task as it was on the screen. The queue refuses if it has changed since. */
  seen?: Task;
  /** Says what happened, and gives the write that would undo it. */
  report(result: never): { text: string; undo?: Write; added?: number };
}

/** A field of a request, for the person to type. */
export interface Question {
  type: "ask";
  mode: string;
  prompt: string;
  field: string;
  /** A blank answer leaves the field out, or clears it. Otherwise one is not taken. */
  blank?: "omits" | "clears";
  initial?: string;
  /** The move that the answer will make. */
  move?: MoveName;
  request: Write;
}

export type Action = Write | Question;

interface TaskKey {
  help: string;
  action(task: Task): Action;
}

/** With shift, these force the move. */
export const FORCEABLE = ["claim", "done", "release"] as const;

const OFFERED = [...FORCEABLE, "block", "submit", "accept", "sendBack", "cancel", "takeOver"] as const;

export const TASK_KEYS: Record<string, TaskKey> = {
  ...Object.fromEntries(
    OFFERED.map((move): [string, TaskKey] => [
      MOVES[move].key ?? "",
      {
        help: move === "done" ? move : MOVES[move].label.toLowerCase(),
        action: (task) => moveAction(task, move),
      },
    ]),
  ),
  o: {
    help: "comment",
    action: (task) => ({
      ...asking("COMMENT", `Comment on #${task.id}`, "text"),
      request: onTask(addComment, task, `Commented on #${task.id}.`),
    }),
  },
  E: { help: "edit title", action: (task) => editing(task, "title") },
  N: { help: "edit note", action: (task) => editing(task, "note") },
  "@": { help: "assign", action: (task) => editing(task, "assignee") },
};

export const ADD: Question = {
  ...asking("ADD", "Title", "title"),
  request: request(addTask, {}, ({ task }) => ({ text: `Added #${task.id}.`, added: task.id })),
};

export function moveAction(task: Task, move: MoveName, force?: true): Action {
  // Accepting and sending back share their operations with finishing and reopening, which the state tells apart.
  const isOfReview = move === "accept" || move === "sendBack";
  const [operation, input] = isOfReview
    ? [moveTask, { from: "review", to: MOVES[move].to }]
    : [MOVE_OPERATIONS[move], { force, ...(move === "takeOver" && { takeOver: true }) }];
  const made = request(operation as Operation<Fields, Moved>, { ...input, id: task.id }, (moved) => ({
    text: outcomeOf(move, moved),
    undo: request(undoMove, { id: task.id, movedAt: moved.task.updatedAt }, (undone) => ({
      text: outcomeOfUndo(undone),
    })),
  }));
  const reason = NOTE_QUESTIONS[move];
  const mode = `${MOVES[move].label.toUpperCase()} #${task.id}`;
  return reason
    ? {
        ...asking(mode, reason.prompt, "note"),
        move,
        blank: reason.isRequired ? undefined : "omits",
        request: { ...made, seen: task },
      }
    : { ...made, seen: task };
}

export function tick(task: Task, step: number): Write {
  const isDone = planItems(task.plan, "steps")[step - 1]?.done;
  return onTask(planCard, task, `${isDone ? "Unticked" : "Ticked"} step ${step}.`, {
    [isDone ? "uncheck" : "check"]: step,
  });
}

export function compose(replyTo?: Message): Question {
  const posted = ({ message }: { message: Message }): { text: string } => ({
    text: `Posted message #${message.id}.`,
  });
  return replyTo
    ? {
        ...asking("REPLY", `Reply to #${replyTo.id} ${replyTo.by ?? ""}`, "body"),
        request: request(replyToMessage, { id: replyTo.id }, posted),
      }
    : { ...asking("COMPOSE", "Message", "body"), request: request(addMessage, {}, posted) };
}

export function acknowledge({ id }: Message): Write {
  return request(ackMessage, { id }, () => ({ text: `Acknowledged message #${id}.` }));
}

export function resolving({ id }: Message): Write {
  const undo = request(reopenMessage, { id }, () => ({ text: `Message #${id} is open again.` }));
  return request(resolveMessage, { id }, () => ({ text: `Resolved message #${id}.`, undo }));
}

export function releaseClaimsOf({ name }: Agent): Write {
  return request(releaseGone, { claimedBy: name }, ({ tasks }) => ({ text: outcomeOfRelease(name, tasks) }));
}

/** For a field that the project requires, and the request lacks. */
export function askingFor(field: string, refused: Write): Question {
  const prompt = `The project requires a${/^[aeiou]/.test(field) ? "n" : ""} ${field}`;
  return { ...asking(field.toUpperCase(), prompt, field), request: refused };
}

function editing(task: Task, field: "title" | "note" | "assignee"): Question {
  return {
    ...asking(`EDIT #${task.id}`, TASK_FIELDS[field].edit.label, field),
    blank: field === "title" ? undefined : "clears",
    initial: task[field] ?? "",
    request: onTask(updateTask, task, `Updated #${task.id}.`),
  };
}

function asking(mode: string, prompt: string, field: string): Omit<Question, "request"> {
  return { type: "ask", mode, prompt, field };
}

function onTask<F extends Fields>(
  operation: Operation<F>,
  task: Task,
  text: string,
  input: object = {},
): Write {
  return { ...request(operation, { ...input, id: task.id }, () => ({ text })), seen: task };
}

function request<F extends Fields, Result extends object>(
  operation: Operation<F, Result>,
  input: Write["input"],
  report: (result: Result) => ReturnType<Write["report"]>,
): Write {
  return { type: "write", operation: operation as Operation<Fields, Result>, input, report };
}
