import { follow } from "../client/routines/follow";
import type { Session } from "../client/session";
import type { View } from "../commands/changes/view";
import { listLabels } from "../commands/tasks/labels";
import { showTask } from "../commands/tasks/show";
import { isOutage, toFailure } from "../errors";
import { withoutUndefined } from "../lib/collections";
import { seenOf } from "../model";
import { detectScreen } from "../output/screen";
import type { Write } from "./actions";
import type { Display } from "./dashboard";
import { type Effect, refused } from "./questions";
import { loadPanes } from "./scope";
import { initialState, type State, withData, withNotice } from "./state";
import { Terminal } from "./terminal";
import { press, withPasteMarked } from "./update";
import { draw, extentOf } from "./view";

/** Connects the pure state and view to a terminal and a queue. */
export async function runMonitor(options: {
  session: Session;
  stop: AbortController;
  intervalMs: number;
  view: View;
  display: Display;
}): Promise<void> {
  const { session, stop, intervalMs } = options;
  const client = await session.client();
  // A hidden section is loaded too, since a key can show it.
  const view = { ...options.view, hideTasks: false, hideMessages: false };
  let state = initialState(await loadPanes(client, view, null, false), options.display);
  let extent = { page: 1, maxScroll: 0 };
  let effects = Promise.resolve();

  const show = (next: State): void => {
    state = next;
    terminal.redraw();
  };

  const refresh = async (evenIfPaused: boolean): Promise<number> => {
    const { detail, scope, page, showsAgents } = state;
    const data = await loadPanes(client, view, scope, showsAgents);
    const loaded = detail?.pane === "tasks" ? await client.call(showTask, { id: detail.id }) : null;
    const { labels } = page === "labels" ? await client.call(listLabels, {}) : state;
    const outdated = scope !== state.scope || data.cursor < state.data.cursor;
    if ((evenIfPaused || !state.paused) && !outdated) show(withData({ ...state, labels }, data, loaded));
    return data.cursor;
  };

  // The client has already told of an outage, and `follow` catches up after it.
  const catchUp = (): Promise<unknown> =>
    refresh(true).catch((error: unknown) => isOutage(error) || Promise.reject(error));
  const write = async (request: Write): Promise<void> => {
    try {
      const { operation, input, seen } = request;
      const result = await session.call(operation, withoutUndefined(input), seen && seenOf(seen));
      const { text, undo = null, added } = request.report(result as never);
      state = withNotice({ ...state, undo }, text);
      // The next key is meant for the new task.
      if (added)
        state = {
          ...state,
          pane: "tasks",
          detail: null,
          selection: { ...state.selection, tasks: { id: added, row: 0 } },
        };
    } catch (error) {
      const failure = toFailure(error);
      // The refusal is explained by the task as it now is.
      if (failure.code === "conflict") await catchUp();
      state = refused(state, request, failure);
    }
  };
  const perform = async (effect: Effect): Promise<void> => {
    if (effect.type === "quit") return stop.abort();
    if (effect.type === "write") await write(effect);
    await catchUp();
    // The outcome is shown with the task as it now is, so that the next key lands on that.
    terminal.redraw();
  };

  const terminal = new Terminal({
    stop,
    style: (await detectScreen()).style,
    draw: (screen, height) => {
      extent = extentOf(state, screen, height);
      return draw(state, screen, height);
    },
    onKeys: (keys) => {
      for (const key of withPasteMarked(state, keys)) {
        const { state: next, effect } = press(state, key, extent);
        state = next;
        if (effect) effects = effects.then(() => perform(effect));
      }
      terminal.redraw();
    },
  });
  session.onNotice = (text) => show(withNotice(state, text));
  await terminal.hold(() =>
    follow({ client, intervalMs, signal: stop.signal, refresh: () => refresh(false) }),
  );
}
