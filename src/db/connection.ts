import { Database, type SQLQueryBindings, type Statement } from "bun:sqlite";
import { type BunSQLiteDatabase, drizzle } from "drizzle-orm/bun-sqlite";

export type Db = BunSQLiteDatabase;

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
    return this.#prepare(`pragma ${text}`).values()[0]?.[0];
  }

  /** A write takes the lock first: one that upgrades from a read fails at once when another commits. */
  transaction<T>(mode: "read" | "write", work: () => T): T {
    this.#prepare(mode === "write" ? "begin immediate" : "begin").run();
    try {
      const result = work();
      this.#prepare("commit").run();
      return result;
    } finally {
      if (this.sqlite.inTransaction) this.#prepare("rollback").run();
    }
  }

  close(): void {
    for (const statement of this.#statements.values()) statement.finalize();
    this.#statements.clear();
    this.sqlite.close();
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
