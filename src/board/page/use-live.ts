import { useEffect, useState } from "preact/hooks";
import type { Activity } from "../../db/schema/events";
import { toFailure } from "../../errors";
import { pause } from "../../lib/pause";
import { describeTaskActivity } from "../../output/activity";
import { BoardIsDown, nextChanges } from "./api";
import { sendUnsaved } from "./kept";

export interface Live {
  /** Goes up with every change, and when `refresh` is called. */
  version: number;
  refresh(): void;
  /** Why the page is not live, and what to do; null while it is. */
  trouble: string | null;
  /** What just happened to a card, by task id. */
  flashes: ReadonlyMap<number, string>;
}

const FLASH_MS = 8000;
const RECONNECT_MS = 500;
/** Ages, stale marks and edited paths move on with no event. */
const CLOCK_MS = 30_000;
const RESTARTED =
  "If you have started it again, open the address that `pigeon board` printed. Your drafts will be there, without what you type here from now on.";

export function useLive(): Live {
  const [version, setVersion] = useState(0);
  const [trouble, setTrouble] = useState<string | null>(null);
  const [flashes, setFlashes] = useState<ReadonlyMap<number, string>>(new Map());
  const refresh = (): void => setVersion((old) => old + 1);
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
    for (let since: number | undefined; ; ) {
      try {
        const { changes, cursor } = await nextChanges(since);
        if (cursor !== since) refresh();
        if (since === undefined) sendUnsaved();
        since = cursor;
        setTrouble(null);
        flash(changes);
      } catch (error) {
        since = undefined;
        setTrouble(describeTrouble(error));
        await pause(RECONNECT_MS);
      }
    }
  };
  useEffect(() => {
    stayConnected();
    setInterval(refresh, CLOCK_MS);
  }, []);
  return { version, refresh, trouble, flashes };
}

export function describeTrouble(error: unknown): string {
  const { code, message } = toFailure(error);
  if (code === "unauthorized")
    return "This page's key is not the running board's. Open the address that `pigeon board` printed.";
  return error instanceof BoardIsDown ? `${message} ${RESTARTED}` : `${message} Trying again…`;
}

function toFlash(change: Activity): [number, string][] {
  if (change.taskId === null || change.kind === "imported" || !(change.intent || change.changes.status))
    return [];
  const what = `${change.by ?? ""} ${describeTaskActivity(change)}`.trim();
  return [[change.taskId, change.intent ? `${what}: ${change.intent}` : what]];
}
