import { Database } from "bun:sqlite";
import { isBusy } from "../errors";

/** A lock that ends with its process, so that a crash leaves none behind. Null if another holds it for `waitMs`. */
export function takeLock(path: string, waitMs: number): Disposable | null {
  // SQLite's file locks are portable, and Bun offers no others.
  const lock = new Database(path);
  try {
    lock.run(`pragma busy_timeout = ${waitMs}; pragma journal_mode = memory`);
    lock.run("begin immediate");
    return lock;
  } catch (error) {
    lock.close();
    if (isBusy(error)) return null;
    throw error;
  }
}
