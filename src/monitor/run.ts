import { follow } from "../client/routines/follow";
import type { Session } from "../client/session";
import type { View } from "../commands/changes/view";
import { ackMessage, addMessage, replyToMessage, resolveMessage } from "../commands/messages/messages";
import type { Moved } from "../commands/tasks/apply-move";
import { listLabels } from "../commands/tasks/labels";
import { MOVE_OPERATIONS } from "../commands/tasks/move-to";
import { showTask } from "../commands/tasks/show";
import { isOutage, toFailure } from "../errors";
import { idList, MOVES } from "../model";
import { detectScreen } from "../output/screen";
import { type Display, loadDashboard, searchDashboard } from "./dashboard";
import { initialState, type State, withData, withNotice } from "./state";
import { Terminal } from "./terminal";
import { type Effect, press, refused, withPasteMarked } from "./update";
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
  let state = initialState(await loadDashboard(client, view), options.display);
  let extent = { page: 1, maxScroll: 0 };
  let effects = Promise.resolve();

  const show = (next: State): void => {
    state = next;
    terminal.redraw();
  };

  const refresh = async (evenIfPaused: boolean): Promise<number> => {
    const { detail, query, page } = state;
    const data = await (query === null ? loadDashboard(client, view) : searchDashboard(client, view, query));
    const loaded = detail?.pane === "tasks" ? await client.call(showTask, { id: detail.id }) : null;
    const { labels } = page === "labels" ? await client.call(listLabels, {}) : state;
    const outdated = query !== state.query || data.cursor < state.data.cursor;
    if ((evenIfPaused || !state.paused) && !outdated) show(withData({ ...state, labels }, data, loaded));
    return data.cursor;
  };

  const perform = async (effect: Effect): Promise<void> => {
    if (effect.type === "quit") return stop.abort();
    try {
      const outcome = await write(session, effect);
      if (outcome) show(withNotice(state, outcome));
    } catch (error) {
      show(refused(state, effect, toFailure(error)));
    }
    // The client has already told of an outage, and `follow` catches up after it.
    await refresh(true).catch((error: unknown) => isOutage(error) || Promise.reject(error));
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

/** Makes the effect's change to the queue, if it has one, and says what happened. */
async function write(session: Session, effect: Effect): Promise<string | null> {
  const moved = (verb: string, { task, overrode, freed = [] }: Moved): string =>
    `${verb} #${task.id}${overrode ? `, which was ${overrode}'s claim` : ""}.` +
    (freed.length > 0 ? ` Freed ${idList(freed.map(({ id }) => id))}.` : "");
  switch (effect.type) {
    case "move": {
      const { type: _, move, ...input } = effect;
      return moved(MOVES[move].past, await session.call(MOVE_OPERATIONS[move], input));
    }
    case "ack":
      await session.call(ackMessage, { id: effect.id });
      return `Acknowledged message #${effect.id}.`;
    case "resolve":
      await session.call(resolveMessage, { id: effect.id });
      return `Resolved message #${effect.id}.`;
    case "send": {
      const { editor, replyTo } = effect.draft;
      const body = editor.before + editor.after;
      const sent = replyTo
        ? session.call(replyToMessage, { id: replyTo.id, body })
        : session.call(addMessage, { body });
      return `Posted message #${(await sent).message.id}.`;
    }
    default:
      return null;
  }
}
