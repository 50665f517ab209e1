import { acknowledging, moving, releasingClaimsOf, resolving, ticking } from "../client/writes";
import type { Message } from "../db/schema/messages";
import { keysOf, recordFrom } from "../lib/collections";
import { MOVES, type Task } from "../model";
import { type Action, ADD, compose, FORCEABLE, moveAction, TASK_KEYS } from "./actions";
import type { Section } from "./dashboard";
import { EMPTY_EDITOR } from "./editor";
import type { Key } from "./keys";
import { REFRESH, type Step, start, type } from "./questions";
import {
  isShown,
  moveSelection,
  type Pane,
  type State,
  secondPane,
  selected,
  taskOnShow,
  withNotice,
  withScope,
} from "./state";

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

/** These alone may come several to a read, as from a quick typist. */
const BASIC: Record<string, Binding> = {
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
    FORCEABLE.flatMap((name): [string, Binding][] => [
      [MOVES[name].key ?? "", (state) => onTask(state, (task) => moving(task, name))],
      [MOVES[name].key?.toUpperCase() ?? "", (state) => onTask(state, (task) => moving(task, name, true))],
    ]),
  ),
  d: (state) =>
    taskOnShow(state)?.status === "review" ? accept(state) : onTask(state, (task) => moving(task, "done")),
  r: (state) => {
    const agent = !state.detail && !state.page && selected(state, "agents");
    return agent
      ? start(state, releasingClaimsOf(agent.name))
      : onTask(state, (task) => moving(task, "release"));
  },
  a: (state) => onMessage(state, acknowledging),
  z: (state) => onMessage(state, resolving),
  e: (state) => onMessage(state, compose),
  n: (state) => start(state, compose()),
  "/": (state) => ({ state: { ...state, draft: { question: null, editor: EMPTY_EDITOR } } }),
  l: (state) => ({ state: togglePage(state, "labels"), effect: REFRESH }),
  h: help,
  "?": help,
  t: (state) => toggleSection(state, "tasks"),
  m: (state) => toggleSection(state, "messages"),
  s: (state) => toggleSection(state, "status"),
  p: (state) => ({
    state: { ...state, paused: !state.paused },
    effect: state.paused ? REFRESH : undefined,
  }),
  f: (state) => ({ state: withNotice(state, "Refreshed."), effect: REFRESH }),
  q: (state) => ({ state, effect: { type: "quit" } }),
};

const BINDINGS: Record<string, Binding> = {
  ...recordFrom(
    keysOf(TASK_KEYS),
    (key): Binding =>
      (state) =>
        onTask(state, (task) => TASK_KEYS[key]?.action(task) as Action),
  ),
  ...recordFrom(
    [..."123456789"],
    (digit): Binding =>
      (state) =>
        inDetail(state, "Press the step's number again to tick it.", (task) =>
          ticking(task, "steps", Number(digit)),
        ),
  ),
  y: ofReview(accept),
  u: ofReview((state) => onTask(state, (task) => moveAction(task, "sendBack"))),
  "+": (state) => start(state, ADD),
  U: (state) =>
    state.undo ? start(state, state.undo) : { state: withNotice(state, "There is nothing to undo.") },
  i: toggleInbox,
  w: toggleAgents,
  "[": openParent,
  "]": (state) =>
    withTask(state, ({ id }) => ({
      state: withScope(state, { of: "children", parent: id }),
      effect: REFRESH,
    })),
  ...BASIC,
};

export function press(previous: State, key: Key, extent: Extent): Step {
  const state = { ...previous, notice: null };
  if (state.draft) return type(state, state.draft, key);
  if (key.name === "paste")
    return { state: withNotice(state, "Paste ignored. Press n first to write a message.") };
  return BINDINGS[key.name]?.(state, extent) ?? { state };
}

/** A terminal that does not mark pastes still sends one in a single read, with characters that are no keys. */
export function withPasteMarked(state: State, keys: Key[]): Key[] {
  const composing = state.draft || ["n", "e", "/"].includes(keys[0]?.name ?? "");
  const pasted = !composing && keys.length > 1 && keys.some((key) => key.text && !BASIC[key.name]);
  return pasted ? [{ name: "paste" }] : keys;
}

/** Leaves the topmost of the page, the detail view and the scope. */
function back(state: State): Step {
  if (state.page) return { state: togglePage(state, state.page) };
  if (state.detail || state.scope === null) return { state: { ...state, detail: null } };
  return { state: withScope(state, null), effect: REFRESH };
}

function togglePage(state: State, page: State["page"]): State {
  return { ...state, scroll: 0, page: state.page === page ? null : page };
}

function move(state: State, step: number, { maxScroll }: Extent): Step {
  if (!state.page && !state.detail) return { state: moveSelection(state, step) };
  return { state: { ...state, scroll: Math.max(0, Math.min(maxScroll, state.scroll + step)) } };
}

function switchPane(state: State): Step {
  const pane = otherPane(state);
  return { state: isShown(state, pane) ? { ...state, pane, detail: null } : state };
}

function toggleInbox(state: State): Step {
  if (!state.display.reader)
    return { state: withNotice(state, "An inbox needs a name. Start the monitor with --by NAME.", true) };
  return { state: withScope(state, state.scope?.of === "inbox" ? null : { of: "inbox" }), effect: REFRESH };
}

function toggleAgents(state: State): Step {
  const showsAgents = !state.showsAgents;
  return {
    state: { ...state, showsAgents, pane: showsAgents ? "agents" : "tasks", detail: null, page: null },
    effect: REFRESH,
  };
}

function toggleSection(state: State, section: Section): Step {
  const shown = { ...state.display.shown, [section]: !state.display.shown[section] };
  const next = { ...state, display: { ...state.display, shown } };
  return { state: isShown(next, next.pane) ? next : { ...next, pane: otherPane(next) } };
}

function openDetail(state: State): Step {
  if (state.detail || state.page) return { state };
  const message = selected(state, "messages");
  if (message) return { state: { ...state, scroll: 0, detail: { pane: "messages", message } } };
  const task = selected(state, "tasks") ?? selected(state, "agents")?.claims[0];
  return task ? openTask(state, task.id) : nothingSelected(state, "tasks");
}

function openTask(state: State, id: number): Step {
  return { state: { ...state, scroll: 0, detail: { pane: "tasks", id, loaded: null } }, effect: REFRESH };
}

function openParent(state: State): Step {
  return withTask(state, ({ id, parent }) =>
    parent === null ? { state: withNotice(state, `#${id} has no parent.`) } : openTask(state, parent),
  );
}

/** For what must not be done without seeing the plan, the criteria and the commits. From a list, the key first shows them. */
function inDetail(state: State, again: string, actionOn: (task: Task) => Action): Step {
  return withTask(state, (task) =>
    state.detail ? start(state, actionOn(task)) : openTask(withNotice(state, again), task.id),
  );
}

function accept(state: State): Step {
  return inDetail(state, "Press y again to accept it.", (task) => moving(task, "accept"));
}

function ofReview(stepOn: (state: State) => Step): Binding {
  return (state) =>
    withTask(state, ({ id, status }) =>
      status === "review" ? stepOn(state) : { state: withNotice(state, `#${id} is not in review.`) },
    );
}

function onTask(state: State, actionOn: (task: Task) => Action): Step {
  return withTask(state, (task) => start(state, actionOn(task)));
}

function withTask(state: State, stepOn: (task: Task) => Step): Step {
  const task = taskOnShow(state);
  return task ? stepOn(task) : nothingSelected(state, "tasks");
}

function onMessage(state: State, actionOn: (message: Message) => Action): Step {
  const { detail, page } = state;
  const message = page
    ? undefined
    : detail
      ? detail.pane === "messages" && detail.message
      : selected(state, "messages");
  return message ? start(state, actionOn(message)) : nothingSelected(state, "messages");
}

function nothingSelected(state: State, pane: Pane): Step {
  if (state.page) return { state: withNotice(state, "Go back first, with esc.") };
  const how = state.pane === pane ? "Move with ↑ or ↓." : "Press tab to switch pane.";
  return { state: withNotice(state, `No ${pane.slice(0, -1)} is selected. ${how}`) };
}

function otherPane(state: State): Pane {
  return state.pane === "tasks" ? secondPane(state) : "tasks";
}
