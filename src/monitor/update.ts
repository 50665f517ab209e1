import type { Failure } from "../errors";
import type { Section } from "./dashboard";
import { EMPTY_EDITOR, edit } from "./editor";
import type { Key } from "./keys";
import {
  type Draft,
  KEYED_MOVES,
  type MoveRequest,
  moveSelection,
  type Pane,
  type Purpose,
  type State,
  selected,
  withNotice,
  withQuery,
} from "./state";

export type Effect =
  | MoveRequest
  | { type: "ack" | "resolve"; id: number }
  | { type: "send"; draft: Draft & { for: "message" } }
  | { type: "refresh" | "quit" };

export interface Step {
  state: State;
  effect?: Effect;
}

/** How far a page key moves, and how far the detail view or page can scroll. */
export interface Extent {
  page: number;
  maxScroll: number;
}

type Binding = (state: State, extent: Extent) => Step;

const up: Binding = (state, extent) => move(state, -1, extent);
const down: Binding = (state, extent) => move(state, 1, extent);
const top: Binding = (state, extent) => move(state, Number.NEGATIVE_INFINITY, extent);
const bottom: Binding = (state, extent) => move(state, Number.POSITIVE_INFINITY, extent);
const help: Binding = (state) => ({ state: togglePage(state, "help") });

const BINDINGS: Record<string, Binding> = {
  up,
  k: up,
  down,
  j: down,
  home: top,
  g: top,
  end: bottom,
  G: bottom,
  pageup: (state, extent) => move(state, -extent.page, extent),
  pagedown: (state, extent) => move(state, extent.page, extent),
  tab: switchPane,
  enter: openDetail,
  right: openDetail,
  escape: back,
  backspace: back,
  left: back,
  ...Object.fromEntries(
    KEYED_MOVES.flatMap(([move, key]): [string, Binding][] => [
      [key, (state) => act(state, "tasks", (id) => ({ type: "move", move, id }))],
      [key.toUpperCase(), (state) => act(state, "tasks", (id) => ({ type: "move", move, id, force: true }))],
    ]),
  ),
  a: (state) => act(state, "messages", (id) => ({ type: "ack", id })),
  z: (state) => act(state, "messages", (id) => ({ type: "resolve", id })),
  e: startReply,
  n: (state) => startDraft(state, { for: "message", replyTo: null }),
  "/": (state) => startDraft(state, { for: "search" }),
  l: (state) => ({ state: togglePage(state, "labels"), effect: { type: "refresh" } }),
  h: help,
  "?": help,
  t: (state) => toggleSection(state, "tasks"),
  m: (state) => toggleSection(state, "messages"),
  s: (state) => toggleSection(state, "status"),
  p: (state) => ({
    state: { ...state, paused: !state.paused },
    effect: state.paused ? { type: "refresh" } : undefined,
  }),
  f: (state) => ({ state: withNotice(state, "Refreshed."), effect: { type: "refresh" } }),
  q: (state) => ({ state, effect: { type: "quit" } }),
};

export function press(previous: State, key: Key, extent: Extent): Step {
  const state = { ...previous, notice: null };
  if (state.draft) return compose(state, state.draft, key);
  if (key.name === "paste")
    return { state: withNotice(state, "Paste ignored. Press n first to write a message.") };
  return BINDINGS[key.name]?.(state, extent) ?? { state };
}

/** Says why an effect failed. A message stays in the editor, and a missing required field is asked for. */
export function refused(state: State, effect: Effect, { message, hint, needs }: Failure): State {
  if (effect.type === "move") {
    const missing = (["intent", "note"] as const).find((field) => needs?.includes(field));
    if (missing) return startDraft(state, { for: missing, move: effect }).state;
  }
  const advice = needs?.includes("force") ? "Press the key with shift to override." : (hint ?? "");
  return withNotice(
    effect.type === "send" ? { ...state, draft: effect.draft } : state,
    `${message} ${advice}`,
    true,
  );
}

/** A terminal that does not mark pastes still sends one in a single read, with characters that are no keys. */
export function withPasteMarked(state: State, keys: Key[]): Key[] {
  const composing = state.draft || ["n", "e", "/"].includes(keys[0]?.name ?? "");
  const pasted = !composing && keys.length > 1 && keys.some((key) => key.text && !BINDINGS[key.name]);
  return pasted ? [{ name: "paste" }] : keys;
}

function compose(state: State, draft: Draft, key: Key): Step {
  if (key.name === "escape") return { state: { ...state, draft: null } };
  if (key.name !== "enter")
    return { state: { ...state, draft: { ...draft, editor: edit(draft.editor, key) } } };
  const text = (draft.editor.before + draft.editor.after).trim();
  const closed = { ...state, draft: null };
  if (draft.for === "search") return { state: withQuery(closed, text || null), effect: { type: "refresh" } };
  if (!text) return { state };
  return {
    state: closed,
    effect: draft.for === "message" ? { type: "send", draft } : { ...draft.move, [draft.for]: text },
  };
}

/** Leaves the topmost of the page, the detail view and the search. */
function back(state: State): Step {
  if (state.page) return { state: togglePage(state, state.page) };
  if (state.detail || state.query === null) return { state: { ...state, detail: null } };
  return { state: withQuery(state, null), effect: { type: "refresh" } };
}

function togglePage(state: State, page: State["page"]): State {
  return { ...state, scroll: 0, page: state.page === page ? null : page };
}

function startDraft(state: State, purpose: Purpose): Step {
  return { state: { ...state, draft: { ...purpose, editor: EMPTY_EDITOR } } };
}

function move(state: State, step: number, { maxScroll }: Extent): Step {
  if (!state.page && !state.detail) return { state: moveSelection(state, step) };
  return { state: { ...state, scroll: Math.max(0, Math.min(maxScroll, state.scroll + step)) } };
}

function switchPane(state: State): Step {
  const pane = otherPane(state.pane);
  return { state: state.display.shown[pane] ? { ...state, pane, detail: null } : state };
}

function toggleSection(state: State, section: Section): Step {
  const shown = { ...state.display.shown, [section]: !state.display.shown[section] };
  const pane = shown[state.pane] ? state.pane : otherPane(state.pane);
  return { state: { ...state, pane, display: { ...state.display, shown } } };
}

function openDetail(state: State): Step {
  if (state.detail || state.page) return { state };
  const task = selected(state, "tasks");
  const message = selected(state, "messages");
  if (message) return { state: { ...state, scroll: 0, detail: { pane: "messages", message } } };
  if (!task) return nothingSelected(state, state.pane);
  return {
    state: { ...state, scroll: 0, detail: { pane: "tasks", id: task.id, loaded: null } },
    effect: { type: "refresh" },
  };
}

function startReply(state: State): Step {
  const replyTo = state.detail?.pane === "messages" ? state.detail.message : selected(state, "messages");
  return replyTo ? startDraft(state, { for: "message", replyTo }) : nothingSelected(state, "messages");
}

function act(state: State, pane: Pane, effectOn: (id: number) => Effect): Step {
  // A page hides the selection, and nothing unseen is acted on.
  if (state.page) return { state: withNotice(state, "Go back first, with esc.") };
  const { detail } = state;
  const inDetail =
    detail?.pane === pane ? (detail.pane === "tasks" ? detail.id : detail.message.id) : undefined;
  const id = detail ? inDetail : selected(state, pane)?.id;
  return id === undefined ? nothingSelected(state, pane) : { state, effect: effectOn(id) };
}

function nothingSelected(state: State, pane: Pane): Step {
  const how = state.pane === pane ? "Move with ↑ or ↓." : "Press tab to switch pane.";
  return { state: withNotice(state, `No ${pane.slice(0, -1)} is selected. ${how}`) };
}

function otherPane(pane: Pane): Pane {
  return pane === "tasks" ? "messages" : "tasks";
}
