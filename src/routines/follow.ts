import type { Client } from "../client/client";
import { pause } from "../pause";

/** Ages and stale marks move with the clock alone. */
const CLOCK_MS = 30_000;

/** Calls `refresh` now and after every change, at most once an interval, until `signal` aborts. */
export async function follow(options: {
  client: Client;
  intervalMs: number;
  signal: AbortSignal;
  /** Reads and shows the queue, and returns the cursor from before its first read. */
  refresh: () => Promise<number>;
}): Promise<void> {
  const { client, intervalMs, signal, refresh } = options;
  try {
    while (!signal.aborted) {
      const since = await refresh();
      await Promise.all([
        client.changes({ since, everything: true }, { timeoutMs: CLOCK_MS, signal }),
        pause(intervalMs, signal),
      ]);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
