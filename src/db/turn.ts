import fs from "node:fs";
import { dirname, join } from "node:path";
import { takeLock } from "./lock";

/**
 * Writers and restorers take turns by a lock in Git's directory. SQLite's own locks are in files that a
 * clean deletes, after which old and new connections would no longer see each other.
 */
export class Turn {
  #state: "locked" | "no lock to take" | null = null;

  constructor(private readonly safe: string | null) {}

  /** False outside a turn, and in one that had no lock to take, as in a sandbox. */
  get isExclusive(): boolean {
    return this.#state === "locked";
  }

  /** Null if another process keeps its turn for `waitMs`. Inside a turn it just runs `work`. */
  take<Result>(waitMs: number, work: () => Result): Result | null {
    if (this.#state) return work();
    using lock = this.#lock(waitMs);
    if (lock === null) return null;
    this.#state = lock ? "locked" : "no lock to take";
    try {
      return work();
    } finally {
      this.#state = null;
    }
  }

  #lock(waitMs: number): Disposable | null | undefined {
    const { safe } = this;
    if (!safe) return undefined;
    try {
      // A repository that has been moved must not be made again in its old place.
      if (!fs.existsSync(safe) && fs.existsSync(dirname(safe))) fs.mkdirSync(safe, { recursive: true });
      return takeLock(join(safe, "lock"), waitMs);
    } catch {
      return undefined;
    }
  }
}
