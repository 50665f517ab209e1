/** The writes that keys make, each with the question that it asks first, if it has one. */

import { adding, commenting, editing, moving, NOTE_QUESTIONS, posting, type Write } from "../client/writes";
import type { Message } from "../db/schema/messages";
import { TASK_FIELDS } from "../input/task-fields";
import { MOVES, type MoveName, type Task } from "../model";

/** A field of a request, for the person to type. */
export interface Question {
  mode: string;
  prompt: string;
  field: string;
  /** A blank answer leaves the field out, or clears it. Otherwise one is not taken. */
  blank?: "omits" | "clears";
  initial?: string;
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
      mode: "COMMENT",
      prompt: `Comment on #${task.id}`,
      field: "text",
      request: commenting(task),
    }),
  },
  E: { help: "edit title", action: (task) => editField(task, "title") },
  N: { help: "edit note", action: (task) => editField(task, "note") },
  "@": { help: "assign", action: (task) => editField(task, "assignee") },
};

export const ADD: Question = { mode: "ADD", prompt: "Title", field: "title", request: adding() };

export function moveAction(task: Task, move: MoveName): Action {
  const request = moving(task, move);
  const question = NOTE_QUESTIONS[move];
  if (!question) return request;
  return {
    mode: `${MOVES[move].label.toUpperCase()} #${task.id}`,
    prompt: question.prompt,
    field: "note",
    blank: question.isRequired ? undefined : "omits",
    request,
  };
}

export function compose(replyTo?: Message): Question {
  return {
    mode: replyTo ? "REPLY" : "COMPOSE",
    prompt: replyTo ? `Reply to #${replyTo.id} ${replyTo.by ?? ""}` : "Message",
    field: "body",
    request: posting(replyTo),
  };
}

/** For a field that the project requires, and the request lacks. */
export function askingFor(field: string, request: Write): Question {
  return { mode: field.toUpperCase(), prompt: `The project requires the ${field}`, field, request };
}

function editField(task: Task, field: "title" | "note" | "assignee"): Question {
  return {
    mode: `EDIT #${task.id}`,
    prompt: TASK_FIELDS[field].edit.label,
    field,
    blank: field === "title" ? undefined : "clears",
    initial: task[field] ?? "",
    request: editing(task),
  };
}
