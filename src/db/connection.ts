import { Database, type SQLQueryBindings, type Statement } from "bun:sqlite";
import { type BunSQLiteDatabase, drizzle } from "drizzle-orm/bun-sqlite";
import { systemCode } from "../errors";

export type Db = BunSQLiteDatabase & { $client: Pick<Database, "prepare"> };

/** Long enough to outlast a large import by another process. */
export const LOCK_WAIT_MS = 60_000;
const MAX_CACHED_STATEMENTS = 256;

/** A SQLite connection with its Drizzle handle. */
export class Connection {
  readonly db: Db;
  readonly sqlite: Database;
  readonly #statements = new Map<string, Statement>();

  constructor(path: string, create = false) {
    this.sqlite = new Database(path, { readwrite: true, create });
    // Drizzle prepares every query anew and finalizes none, which is slow and keeps the file open.
    const client = { prepare: (sql: string) => this.#prepare(sql) } as Database;
    this.db = drizzle({ client });
    this.sqlite.run(`pragma busy_timeout = ${LOCK_WAIT_MS}`);
  }

  pragma(text: string): unknown {
    // Bun 1.3 gives null for a statement that has no columns.
    return this.#prepare(`pragma ${text}`).values()?.[0]?.[0];
  }

  /**
   * A write takes the lock first: one that upgrades from a read fails at once when another commits.
   * Inside another transaction it is a savepoint.
   */
  transaction<T>(mode: "read" | "write", work: () => T): T {
    const nested = this.sqlite.inTransaction;
    this.#run(nested ? "savepoint part" : mode === "write" ? "begin immediate" : "begin");
    try {
      const result = work();
      this.#run(nested ? "release part" : "commit");
      return result;
    } catch (error) {
      // On a full disk SQLite has already rolled back.
      if (this.sqlite.inTransaction) this.sqlite.run(nested ? "rollback to part; release part" : "rollback");
      throw error;
    }
  }

  /** Null, at once, if another process is writing. */
  writeUnlessLocked<T>(work: () => T): T | null {
    this.sqlite.run("pragma busy_timeout = 0");
    try {
      return this.transaction("write", work);
    } catch (error) {
      if (systemCode(error).startsWith("SQLITE_BUSY")) return null;
      throw error;
    } finally {
      this.sqlite.run(`pragma busy_timeout = ${LOCK_WAIT_MS}`);
    }
  }

  close(): void {
    for (const statement of this.#statements.values()) statement.finalize();
    this.#statements.clear();
    this.sqlite.close();
  }

  #run(sql: string): void {
    this.#prepare(sql).run();
  }

  #prepare(sql: string): Statement<unknown, SQLQueryBindings[]> {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.sqlite.prepare(sql);
      if (this.#statements.size < MAX_CACHED_STATEMENTS) this.#statements.set(sql, statement);
    }
    return statement;
  }
}
