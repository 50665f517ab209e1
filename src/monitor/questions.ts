/** Takes an action from its question, through what is typed, to its write or its refusal. */

import { newsSince, type Write, warningsOf, withFields } from "../client/writes";
import type { TaskDetail } from "../commands/tasks/show";
import type { Failure } from "../errors";
import { type Action, askingFor } from "./actions";
import { edit } from "./editor";
import type { Key } from "./keys";
import { type Draft, type State, withNotice, withScope, withTaskSelected } from "./state";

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

const NO_TASK = 0;

export function start(state: State, action: Action): Step {
  if ("operation" in action) return sending(state, action);
  const {
    request: { move, seen },
    initial = "",
  } = action;
  const asking = { ...state, draft: { question: action, editor: { before: initial, after: "" } } };
  const warnings = move && seen ? warningsOf(seen, move, state.display.reader) : [];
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
  return sending(closed, withFields(request, typed), draft);
}

/** A key pressed while the write is on its way must not undo the one before, or miss the task that it adds. */
function sending(state: State, request: Write, draft?: Draft): Step {
  const next = request.operation === "addTask" ? withTaskSelected(state, NO_TASK) : state;
  return { state: { ...next, undo: null }, effect: { type: "write", request, draft } };
}

/**
 * Says why a write failed. What was typed stays in the editor, and a missing required field is asked for.
 * `now` is its task after a conflict.
 */
export function refused(
  state: State,
  { request, draft }: Writing,
  { message, hint, needs }: Failure,
  now: TaskDetail | null,
): State {
  const missing = needs?.find((field) => field !== "force" && field !== "by");
  if (missing) return start(state, askingFor(missing, request)).state;
  const canForce = needs?.includes("force");
  const told = (advice: string | null): string => `${message} ${advice ?? ""}`;
  if (!draft || state.draft)
    return withNotice(state, told(canForce ? "Press the key with shift to override." : hint), true);
  const news = now && newsSince(request, now);
  if (!news || !draft.question)
    return withNotice({ ...state, draft }, told(now ? "Press esc, and start again." : hint), true);
  // Consent to override holds only for the task as it was when that was asked.
  const again = withFields({ ...draft.question.request, seen: now.task }, { force: canForce || undefined });
  const notice = canForce ? `Enter overrides this: ${message}` : [told(hint), ...news].join(" ");
  return withNotice(
    { ...state, draft: { ...draft, question: { ...draft.question, request: again } } },
    notice,
    true,
  );
}
