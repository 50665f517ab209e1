/** Takes an action from its question, through what is typed, to its write or its refusal. */

import { type Write, warningsOf, withFields } from "../client/writes";
import type { Failure } from "../errors";
import { hasMoved, type Task } from "../model";
import { type Action, askingFor } from "./actions";
import { edit } from "./editor";
import type { Key } from "./keys";
import { type Draft, type State, taskOnShow, withNotice, withScope } from "./state";

/** `draft` is what was typed for it, which a refusal gives back. */
export interface Writing {
  type: "write";
  request: Write;
  draft?: Draft;
}

export type Effect = Writing | { type: "refresh" | "quit" };

export interface Step {
  state: State;
  effect?: Effect;
}

export const REFRESH: Effect = { type: "refresh" };

export function start(state: State, action: Action): Step {
  if ("operation" in action) return { state, effect: { type: "write", request: action } };
  const { move, request, initial = "" } = action;
  const asking = { ...state, draft: { question: action, editor: { before: initial, after: "" } } };
  const warnings = move && request.seen ? warningsOf(request.seen, move, state.display.reader) : [];
  return { state: warnings.length > 0 ? withNotice(asking, warnings.join(" "), true) : asking };
}

export function type(state: State, draft: Draft, key: Key): Step {
  if (key.name === "escape") return { state: { ...state, draft: null } };
  if (key.name !== "enter")
    return { state: { ...state, draft: { ...draft, editor: edit(draft.editor, key) } } };
  const text = (draft.editor.before + draft.editor.after).trim();
  const closed = { ...state, draft: null };
  if (!draft.question)
    return { state: withScope(closed, text ? { of: "search", text } : null), effect: REFRESH };
  const { field, blank, request } = draft.question;
  if (!text && !blank) return { state };
  const typed = { [field]: text || (blank === "clears" ? "" : undefined) };
  return { state: closed, effect: { type: "write", request: withFields(request, typed), draft } };
}

/** Says why a write failed. What was typed stays in the editor, and a missing required field is asked for. */
export function refused(
  state: State,
  { request, draft }: Writing,
  { code, message, hint, needs }: Failure,
): State {
  const missing = needs?.find((field) => field !== "force" && field !== "by");
  if (missing) return start(state, askingFor(missing, request)).state;
  const canForce = needs?.includes("force");
  const advice = canForce
    ? draft
      ? "Take it over first, with T."
      : "Press the key with shift to override."
    : (hint ?? "");
  if (!draft || state.draft) return withNotice(state, `${message} ${advice}`, true);
  const [seen, now] = [request.seen, taskOnShow(state)];
  // Once told that a task was edited or commented on, the person may go ahead. If it has moved, they must start again.
  if (code !== "conflict" || !draft.question || !seen || now?.id !== seen.id || hasMoved(seen, now))
    return withNotice({ ...state, draft }, `${message} ${advice}`, true);
  const question = { ...draft.question, request: { ...draft.question.request, seen: now } };
  const field = question.field as keyof Task;
  const news =
    now[field] === seen[field]
      ? `${message} ${advice}`
      : `Enter replaces the new ${field}: ${now[field] ?? "nothing"}`;
  return withNotice({ ...state, draft: { ...draft, question } }, news, true);
}
