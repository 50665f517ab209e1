import type { Client } from "../../commands/client";
import { pause } from "../../lib/pause";
import { outlastOutage } from "./outage";

/** Ages and stale marks move with the clock alone. */
const CLOCK_MS = 30_000;

/** Calls `refresh` now and after every change, at most once an interval, until `signal` aborts. It outlasts a server restart. */
export async function follow(options: {
  client: Client;
  intervalMs: number;
  signal: AbortSignal;
  /** Reads and shows the queue, and returns the cursor from before its first read. */
  refresh: () => Promise<number>;
}): Promise<void> {
  const { client, intervalMs, signal, refresh } = options;
  try {
    for (let since = await refresh(); !signal.aborted; since = await outlastOutage({ signal }, refresh)) {
      const changed = (): Promise<unknown> =>
        client.changes({ since, everything: true }, { timeoutMs: CLOCK_MS, signal });
      await Promise.all([outlastOutage({ signal }, changed), pause(intervalMs, signal)]);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
