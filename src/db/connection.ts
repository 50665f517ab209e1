import { Database, type SQLQueryBindings, type Statement } from "bun:sqlite";
import type { BuildQueryConfig, SQL } from "drizzle-orm";
import { CasingCache } from "drizzle-orm/casing";
import { systemCode } from "../errors";

/** What an operation may do with a connection. */
export type Db = Pick<Connection, "all" | "values" | "run" | "prepare">;

/** Long enough to outlast a large import by another process. */
export const LOCK_WAIT_MS = 60_000;
const MAX_CACHED_STATEMENTS = 256;

/** How SQLite spells a query. Drizzle's own dialect would bring all of its query builders with it. */
const SQLITE: BuildQueryConfig = {
  casing: new CasingCache(),
  escapeName: (name) => `"${name.replaceAll('"', '""')}"`,
  escapeParam: () => "?",
  escapeString: (text) => `'${text.replaceAll("'", "''")}'`,
};

/** A SQLite connection that runs Drizzle's `sql` queries. */
export class Connection {
  readonly sqlite: Database;
  readonly #statements = new Map<string, Statement>();

  constructor(path: string, create = false) {
    this.sqlite = new Database(path, { readwrite: true, create });
    this.sqlite.run(`pragma busy_timeout = ${LOCK_WAIT_MS}`);
  }

  get db(): Db {
    return this;
  }

  all<Row>(query: SQL): Row[] {
    return this.#execute("all", query) as Row[];
  }

  values<Row extends unknown[]>(query: SQL): Row[] {
    return this.#execute("values", query) as Row[];
  }

  run(query: SQL): void {
    this.#execute("run", query);
  }

  /** Statements are kept for reuse, and finalized on closing: one left open would keep the file open. */
  prepare(text: string): Statement<unknown, SQLQueryBindings[]> {
    let statement = this.#statements.get(text);
    if (!statement) {
      statement = this.sqlite.prepare(text);
      if (this.#statements.size < MAX_CACHED_STATEMENTS) this.#statements.set(text, statement);
    }
    return statement;
  }

  pragma(text: string): unknown {
    // Bun 1.3 gives null for a statement that has no columns.
    return this.prepare(`pragma ${text}`).values()?.[0]?.[0];
  }

  /**
   * A write takes the lock first: one that upgrades from a read fails at once when another commits.
   * Inside another transaction it is a savepoint.
   */
  transaction<T>(mode: "read" | "write", work: () => T): T {
    const nested = this.sqlite.inTransaction;
    this.prepare(nested ? "savepoint part" : mode === "write" ? "begin immediate" : "begin").run();
    try {
      const result = work();
      this.prepare(nested ? "release part" : "commit").run();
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

  #execute(method: "all" | "values" | "run", query: SQL): unknown {
    const { sql: text, params } = query.toQuery(SQLITE);
    return this.prepare(text)[method](...(params as SQLQueryBindings[]));
  }
}
