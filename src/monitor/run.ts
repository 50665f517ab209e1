import { follow } from "../client/routines/follow";
import type { Session } from "../client/session";
import { RECENT } from "../client/writes";
import type { View } from "../commands/changes/view";
import type { Operation } from "../commands/operation";
import { listLabels } from "../commands/tasks/labels";
import { showTask } from "../commands/tasks/show";
import { isOutage, toFailure } from "../errors";
import { withoutUndefined } from "../lib/collections";
import { seenOf } from "../model";
import { detectScreen } from "../output/screen";
import type { Display } from "./dashboard";
import { type Effect, refused, type Writing } from "./questions";
import { loadPanes } from "./scope";
import { initialState, type State, withData, withNotice, withOutcome } from "./state";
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
  /** Gives what the write's outcome does to the state. */
  const write = async (writing: Writing): Promise<(state: State) => State> => {
    const { operation, input, seen, report } = writing.request;
    try {
      // Loaded late, since `watch` and `--once` never write.
      const { OPERATIONS } = await import("../commands/table");
      const named = OPERATIONS.get(operation) as Operation;
      const outcome = report(
        (await session.call(named, withoutUndefined(input), seen && seenOf(seen))) as never,
      );
      return (caughtUp) => withOutcome(caughtUp, outcome);
    } catch (error) {
      const failure = toFailure(error);
      // It may have left the list.
      const now =
        seen && failure.code === "conflict"
          ? await client.call(showTask, { id: seen.id, limit: RECENT }).catch(() => null)
          : null;
      return (caughtUp) => refused(caughtUp, writing, failure, now);
    }
  };
  const perform = async (effect: Effect): Promise<void> => {
    if (effect.type === "quit") return stop.abort();
    const told = effect.type === "write" ? await write(effect) : null;
    // The outcome is shown with the task as it now is, which is what the next key lands on.
    await catchUp();
    show(told?.(state) ?? state);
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
