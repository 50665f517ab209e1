import type { Outcome, Write } from "../client/writes";
import type { LabelProgress } from "../commands/tasks/labels";
import type { TaskDetail } from "../commands/tasks/show";
import type { Message } from "../db/schema/messages";
import type { Task } from "../model";
import type { Question } from "./actions";
import type { Display } from "./dashboard";
import type { Editor } from "./editor";
import type { Panes, Scope } from "./scope";

export type Pane = "tasks" | "messages" | "agents";

/** `id` stays on its record through every refresh. `row` remembers the place of one that has left. */
export interface Selection {
  id: number | null;
  row: number;
}

export type Detail =
  { pane: "tasks"; id: number; loaded: TaskDetail | null } | { pane: "messages"; message: Message };

/** What is being typed: a search, or the answer to a question. */
export interface Draft {
  question: Question | null;
  editor: Editor;
}

export interface State {
  /** Messages are newest first. */
  data: Panes;
  display: Display;
  pane: Pane;
  selection: Record<Pane, Selection>;
  detail: Detail | null;
  /** Lines scrolled off the top of the detail view or page. */
  scroll: number;
  draft: Draft | null;
  /** While set, the panes show this in place of the view. */
  scope: Scope | null;
  /** The agents are shown in place of the messages. */
  showsAgents: boolean;
  /** What would undo the latest write. */
  undo: Write | null;
  page: "help" | "labels" | null;
  labels: LabelProgress[];
  paused: boolean;
  notice: { text: string; failed: boolean } | null;
}

const UNSELECTED = {
  tasks: { id: null, row: 0 },
  messages: { id: null, row: 0 },
  agents: { id: null, row: 0 },
};

export function initialState(data: Panes, display: Display): State {
  const state: State = {
    data,
    display,
    pane: display.shown.tasks ? "tasks" : "messages",
    selection: UNSELECTED,
    detail: null,
    scroll: 0,
    draft: null,
    scope: null,
    showsAgents: false,
    undo: null,
    page: null,
    labels: [],
    paused: false,
    notice: null,
  };
  return withData(state, data, null);
}

export function withData(state: State, fresh: Panes, loaded: TaskDetail | null): State {
  const data = { ...fresh, messages: fresh.messages.toReversed() };
  let { detail } = state;
  if (detail?.pane === "messages") {
    const { message } = detail;
    detail = { ...detail, message: data.messages.find(({ id }) => id === message.id) ?? message };
  } else if (detail && loaded?.task.id === detail.id) {
    detail = { ...detail, loaded };
  }
  // While the other pane has the focus, the message pane stays on its newest entry.
  const messages = state.pane === "messages" ? state.selection.messages : UNSELECTED.messages;
  const selection = {
    tasks: track(state.selection.tasks, data.tasks),
    messages: track(messages, data.messages),
    agents: track(state.selection.agents, data.agents),
  };
  return { ...state, data, detail, selection };
}

/** The panes are about to show other records, so they are emptied and the selection starts afresh. */
export function withScope(state: State, scope: Scope | null): State {
  return {
    ...state,
    scope,
    page: null,
    detail: null,
    data: { ...state.data, tasks: [], messages: [] },
    selection: UNSELECTED,
  };
}

export function withNotice(state: State, text: string, failed = false): State {
  return { ...state, notice: { text, failed } };
}

export function withOutcome(state: State, { text, undo, added }: Outcome): State {
  const told = withNotice({ ...state, undo: undo ?? null }, text);
  // The next key is meant for the new task.
  return added ? withTaskSelected(told, added) : told;
}

export function withTaskSelected(state: State, id: number): State {
  const tasks = track({ id, row: 0 }, state.data.tasks);
  return { ...state, pane: "tasks", detail: null, selection: { ...state.selection, tasks } };
}

/** The record that an action would apply to. Never a neighbour of one that has left the list. */
export function selected<P extends Pane>(state: State, pane: P): Panes[P][number] | undefined {
  const records: readonly { id: number }[] = state.data[pane];
  const { id, row } = state.selection[pane];
  const inFocus = state.pane === pane && isShown(state, pane);
  return inFocus && records[row]?.id === id ? (records[row] as Panes[P][number]) : undefined;
}

/** A page hides the selection, and nothing unseen is acted on. */
export function taskOnShow(state: State): Task | undefined {
  const { detail, page } = state;
  if (page || detail?.pane === "messages") return undefined;
  return detail ? detail.loaded?.task : selected(state, "tasks");
}

export function isShown({ display, showsAgents }: State, pane: Pane): boolean {
  return pane === "agents" ? showsAgents : display.shown[pane] && !(pane === "messages" && showsAgents);
}

/** The pane beside the tasks. */
export function secondPane({ showsAgents }: State): Pane {
  return showsAgents ? "agents" : "messages";
}

export function moveSelection(state: State, step: number): State {
  const { pane } = state;
  const records = state.data[pane];
  const { row } = state.selection[pane];
  // The gap left by a departed record lies just above `row`.
  const from = selected(state, pane) || step < 0 ? row : row - 1;
  const next = Math.max(0, Math.min(records.length - 1, from + step));
  return {
    ...state,
    selection: { ...state.selection, [pane]: { id: records[next]?.id ?? null, row: next } },
  };
}

function track(selection: Selection, records: readonly { id: number }[]): Selection {
  if (selection.id === null) return { id: records[0]?.id ?? null, row: 0 };
  const row = records.findIndex((record) => record.id === selection.id);
  return { id: selection.id, row: row < 0 ? Math.min(selection.row, records.length) : row };
}
