import type { Client } from "../client/client";
import { isOutage } from "../errors";
import { pause } from "../pause";

/** Ages and stale marks move with the clock alone. */
const CLOCK_MS = 30_000;
const RETRY_MS = 250;

/** Calls `refresh` now and after every change, at most once an interval, until `signal` aborts. It outlasts a server restart. */
export async function follow(options: {
  client: Client;
  intervalMs: number;
  signal: AbortSignal;
  /** Reads and shows the queue, and returns the cursor from before its first read. */
  refresh: () => Promise<number>;
}): Promise<void> {
  const { client, intervalMs, signal, refresh } = options;
  for (let reached = false; !signal.aborted; ) {
    try {
      const since = await refresh();
      reached = true;
      const changed = client.changes({ since, everything: true }, { timeoutMs: CLOCK_MS, signal });
      await Promise.all([changed, pause(intervalMs, signal)]);
    } catch (error) {
      if (!signal.aborted && !(reached && isOutage(error))) throw error;
      await pause(RETRY_MS, signal);
    }
  }
}
