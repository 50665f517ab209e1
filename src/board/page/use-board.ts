import { useEffect, useMemo, useState } from "preact/hooks";
import type { Activity } from "../../db/schema/events";
import { messageOf } from "../../errors";
import { pause } from "../../lib/pause";
import { describeTaskActivity } from "../../output/activity";
import type { BoardFilters, BoardState } from "../state";
import { fetchState, nextChanges } from "./api";

export interface LiveBoard {
  state: BoardState | null;
  /** Why the page is not live; null while it is. */
  trouble: string | null;
  /** What just happened to a card, by task id. */
  flashes: ReadonlyMap<number, string>;
  /** Resolves once the page shows everything up to now. */
  refresh: () => Promise<void>;
}

const FLASH_MS = 8000;
const RECONNECT_MS = 500;

export function useBoard(filters: BoardFilters): LiveBoard {
  const [state, setState] = useState<BoardState | null>(null);
  const [trouble, setTrouble] = useState<string | null>(null);
  const [flashes, setFlashes] = useState<ReadonlyMap<number, string>>(new Map());
  const loader = useMemo(() => createLoader(setState, setTrouble), []);

  useEffect(() => {
    loader.filters = filters;
    loader.refresh();
  }, [loader, filters]);

  useEffect(() => {
    const flash = (changes: Activity[]): void => {
      const fresh = new Map(changes.flatMap(toFlash));
      if (fresh.size === 0) return;
      setFlashes((shown) => new Map([...shown, ...fresh]));
      setTimeout(
        () => setFlashes((shown) => new Map([...shown].filter(([id, text]) => fresh.get(id) !== text))),
        FLASH_MS,
      );
    };
    const stayConnected = async (): Promise<void> => {
      // An empty answer comes now and then, which lets ages and stale marks move on.
      for (let since: number | undefined; ; ) {
        try {
          const { changes, cursor } = await nextChanges(since);
          since = cursor;
          setTrouble(null);
          loader.refresh().then(() => flash(changes));
        } catch (error) {
          since = undefined;
          setTrouble(messageOf(error));
          await pause(RECONNECT_MS);
        }
      }
    };
    stayConnected();
  }, [loader]);

  return { state, trouble, flashes, refresh: loader.refresh };
}

/** One load at a time. However many changes arrive during it, one more follows. */
function createLoader(
  onState: (state: BoardState) => void,
  onTrouble: (cause: string) => void,
): { filters: BoardFilters; refresh: () => Promise<void> } {
  let running = Promise.resolve();
  let queued = false;
  const load = (): Promise<void> => {
    queued = false;
    return fetchState(loader.filters).then(onState, (error: unknown) => onTrouble(messageOf(error)));
  };
  const refresh = (): Promise<void> => {
    if (!queued) running = running.then(load);
    queued = true;
    return running;
  };
  const loader = { filters: {}, refresh };
  return loader;
}

function toFlash(change: Activity): [number, string][] {
  if (change.taskId === null || change.kind === "imported" || !(change.intent || change.changes.status))
    return [];
  const what = `${change.by ?? ""} ${describeTaskActivity(change)}`.trim();
  return [[change.taskId, change.intent ? `${what}: ${change.intent}` : what]];
}
