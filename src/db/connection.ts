import { constants, Database, type SQLQueryBindings, type Statement } from "bun:sqlite";
import { drizzle } from "drizzle-orm/bun-sqlite";
import { isBusy } from "../errors";
import type { Db } from "./queries";

/** Long enough to outlast a large import by another process. A hook shortens it, since its agent is waiting. */
export const lockWait = { ms: 60_000 };
const MAX_CACHED_STATEMENTS = 256;

type Prepared<Row, Params extends SQLQueryBindings | SQLQueryBindings[]> = ReturnType<
  typeof Database.prototype.prepare<Row, Params>
>;

/** Drizzle never finalizes what it prepares, and an open statement keeps the file and its log open after `close`. */
class TidyDatabase extends Database {
  readonly #statements = new Map<string, Statement>();

  override prepare<Row, Params extends SQLQueryBindings | SQLQueryBindings[]>(
    text: string,
  ): Prepared<Row, Params> {
    const statement = this.#statements.get(text) ?? super.prepare(text);
    if (this.#statements.size < MAX_CACHED_STATEMENTS) this.#statements.set(text, statement);
    return statement as Prepared<Row, Params>;
  }

  override close(): void {
    for (const statement of this.#statements.values()) statement.finalize();
    this.#statements.clear();
    super.close();
  }
}

export class Connection {
  readonly sqlite: Database;
  readonly db: Db;

  /** An immutable one takes no locks, makes no files, and does not see the log. */
  constructor(path: string, mode: "open" | "create" | "immutable" = "open") {
    this.sqlite =
      mode === "immutable"
        ? new TidyDatabase(
            `${Bun.pathToFileURL(path)}?immutable=1`,
            constants.SQLITE_OPEN_READONLY | constants.SQLITE_OPEN_URI,
          )
        : new TidyDatabase(path, { readwrite: true, create: mode === "create" });
    this.sqlite.run(`pragma busy_timeout = ${lockWait.ms}`);
    this.db = drizzle({ client: this.sqlite });
  }

  pragma(text: string): unknown {
    // Bun 1.3 gives null for a statement that has no columns.
    return this.sqlite.prepare(`pragma ${text}`).values()?.[0]?.[0];
  }

  /** How many rows this connection has written so far. */
  totalChanges(): unknown {
    return this.sqlite.prepare("select total_changes()").values()[0]?.[0];
  }

  /**
   * A write takes the lock first: one that upgrades from a read fails at once when another commits.
   * Inside another transaction it is a savepoint.
   */
  transaction<T>(mode: "read" | "write", work: () => T): T {
    return this.db.transaction(work, { behavior: mode === "write" ? "immediate" : "deferred" });
  }

  /** Null, at once, if another process is writing. */
  writeUnlessLocked<T>(work: () => T): T | null {
    try {
      return this.#waitingAtMost(0, () => this.transaction("write", work));
    } catch (error) {
      if (isBusy(error)) return null;
      throw error;
    }
  }

  /**
   * Moves the log into the file, and says whether all of it went: a reader can hold it back. The log is
   * emptied too, or a stale copy of it, such as `git stash pop` puts back, would be replayed over newer work.
   */
  checkpoint(waitMs: number): boolean {
    const run = (): unknown[] | undefined =>
      this.sqlite.prepare("pragma wal_checkpoint(truncate)").values()[0];
    try {
      const [busy, logged, moved] = this.#waitingAtMost(waitMs, run) ?? [];
      return busy === 0 || (logged === moved && logged !== -1);
    } catch {
      // On a full disk the write is safe in the log all the same, and a later process moves it.
      return false;
    }
  }

  #waitingAtMost<T>(ms: number, work: () => T): T {
    this.sqlite.run(`pragma busy_timeout = ${ms}`);
    try {
      return work();
    } finally {
      this.sqlite.run(`pragma busy_timeout = ${lockWait.ms}`);
    }
  }

  close(): void {
    this.sqlite.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
