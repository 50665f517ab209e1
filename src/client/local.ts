import type { Operation } from "../commands/operation";
import { type Policy, runOperation } from "../commands/run";
import { policyOf } from "../config/settings";
import type { Connection } from "../db/connection";
import { createQueue, emptyQueue, explainStorageError, openQueue } from "../db/open";
import type { Fields, Input } from "../input/fields";
import type { Client, ClientOptions } from "./client";

/** A queue in a file on this machine. Reads create nothing; the first write that succeeds creates it. */
export class LocalQueue implements Client {
  readonly path: string;
  readonly #policy: Policy;
  readonly #onCreate: ClientOptions["onCreate"];
  #connection: Connection | null = null;
  #wrote = false;

  constructor(options: ClientOptions) {
    this.path = options.settings.db.value;
    this.#policy = policyOf(options.settings);
    this.#onCreate = options.onCreate;
  }

  async call<F extends Fields, Result>(operation: Operation<F, Result>, input: Input<F>): Promise<Result> {
    const run = (connection: Connection): Result =>
      runOperation({ connection, operation, input, policy: this.#policy });
    return this.use(operation.writes, run);
  }

  /** Runs `work` on the queue. If there is none, `work` is tried on an empty one before any file is made. */
  async use<Result>(writes: boolean, work: (connection: Connection) => Result): Promise<Result> {
    try {
      this.#connection ??= openQueue(this.path);
      if (!this.#connection) {
        const result = onEmptyQueue(work);
        if (!writes) return result;
      }
      this.#wrote ||= writes;
      return work(this.#connection ?? (await this.#create()));
    } catch (error) {
      throw explainStorageError(error, this.path);
    }
  }

  close(): void {
    try {
      // Two processes that close at the same moment can each leave the log to the other.
      if (this.#wrote) this.#connection?.pragma("wal_checkpoint(passive)");
    } catch {
      // The write is already safe in the log, and the next process folds it in.
    }
    this.#connection?.close();
    this.#connection = null;
  }

  async #create(): Promise<Connection> {
    const { makeFolderFor } = await import("../db/folder");
    if (this.#connection) return this.#connection;
    makeFolderFor(this.path);
    const { connection, created } = createQueue(this.path);
    this.#connection = connection;
    if (created) this.#onCreate?.(this.path);
    return connection;
  }
}

function onEmptyQueue<Result>(work: (connection: Connection) => Result): Result {
  const connection = emptyQueue();
  try {
    return work(connection);
  } finally {
    connection.close();
  }
}
