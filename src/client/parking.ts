import { type ChangeList, listChanges } from "../commands/changes/changes";
import type { ChangeQuery, Patience } from "../commands/client";
import { pause } from "../lib/pause";
import type { LocalQueue } from "./local";

/** File watchers fire before a commit is visible, whereas asking SQLite takes microseconds. */
const POLL_MS = 20;

/** Callers waiting for one queue to change. However many they are, one timer polls for them all. */
export class Parking {
  readonly #parked = new Map<() => void, string>();
  #timer?: Timer;

  constructor(private readonly queue: LocalQueue) {}

  async changes(query: ChangeQuery, patience: Patience): Promise<ChangeList> {
    const deadline = performance.now() + patience.timeoutMs;
    for (let since = query.since; ; ) {
      // Taken before the read, so that a write just after it still counts as new.
      const revision = this.#revision();
      const found = await this.queue.call(listChanges, { ...query, since });
      const timeLeft = deadline - performance.now();
      if (found.changes.length > 0 || timeLeft <= 0 || patience.signal?.aborted) return found;
      since = found.cursor;
      await (found.behind ? pause(0) : this.#park(revision, timeLeft, patience.signal));
    }
  }

  /** Wakes those for whom the queue has moved on. */
  check(): void {
    if (this.#parked.size === 0) return;
    const revision = this.#revision();
    for (const [wake, seen] of this.#parked) if (seen !== revision) wake();
  }

  #park(revision: string, timeoutMs: number, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timeout);
        signal?.removeEventListener("abort", wake);
        this.#parked.delete(wake);
        if (this.#parked.size === 0) clearInterval(this.#timer);
        resolve();
      };
      // A longer delay would overflow the timer, which then fires at once.
      const timeout = setTimeout(wake, Math.min(timeoutMs, 2 ** 31 - 1));
      signal?.addEventListener("abort", wake);
      if (this.#parked.size === 0) this.#timer = setInterval(() => this.check(), POLL_MS);
      this.#parked.set(wake, revision);
    });
  }

  /** A failure counts as a change: the waiter's next read then reports it. */
  #revision(): string {
    try {
      return this.queue.revision();
    } catch {
      return crypto.randomUUID();
    }
  }
}
