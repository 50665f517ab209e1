import type { ChangeList } from "../commands/changes/changes";
import type { ChangeQuery, Client, Patience } from "../commands/client";
import type { Operation, Project } from "../commands/operation";
import { runOperation } from "../commands/run";
import { projectOf } from "../config/settings";
import type { Connection } from "../db/connection";
import { withCopyOf } from "../db/copy";
import { makeFolderFor } from "../db/folder";
import { Lease } from "../db/lease";
import { createQueue, emptyQueue, explainStorageError, openQueue, schemaVersion } from "../db/open";
import { systemCode } from "../errors";
import type { Fields, Input } from "../input/fields";
import type { ClientOptions } from "./connect";
import type { Parking } from "./parking";

/** A queue in a file on this machine. Reads create nothing; the first write that succeeds creates it. */
export class LocalQueue implements Client {
  readonly place: string;
  readonly project: Project;
  readonly #options: ClientOptions;
  #connection: Connection | null = null;
  #lease?: Lease;
  #loss?: { error: Error; reported: boolean };
  #parking?: Parking;
  #writes = 0;

  constructor(options: ClientOptions) {
    this.place = options.settings.db.value;
    this.project = projectOf(options.settings);
    this.#options = options;
  }

  async call<F extends Fields, Result>(operation: Operation<F, Result>, input: Input<F>): Promise<Result> {
    const { project } = this;
    return this.use(operation.writes, (connection) =>
      runOperation({ connection, operation, input, project }),
    );
  }

  async changes(query: ChangeQuery, patience: Patience): Promise<ChangeList> {
    const { Parking } = await import("./parking");
    this.#parking ??= new Parking(this);
    return this.#parking.changes(query, patience);
  }

  /** Runs `work` on the queue. If there is none, `work` is tried on an empty one before any file is made. */
  use<Result>(writes: boolean, work: (connection: Connection) => Result, { rehearse = true } = {}): Result {
    try {
      const reused = this.#connection;
      const connection = this.#open();
      // The caller hears of a lost file at least once, and for as long as there is none in its place.
      if (this.#loss && !(connection && this.#loss.reported)) {
        this.#loss.reported = true;
        throw this.#loss.error;
      }
      // A newer Pigeon may have upgraded the file since it was opened.
      if (writes && reused && connection) schemaVersion(connection, this.place);
      if (!writes) return connection ? work(connection) : onEmptyQueue(work);
      if (!connection && rehearse) onEmptyQueue(work);
      const result = work(connection ?? this.#create());
      // Null is a write that found the lock taken and did nothing.
      if (result !== null) this.#writes++;
      this.#parking?.check();
      return result;
    } catch (error) {
      // Even a read makes files beside the queue, which a read-only folder or a full disk does not allow.
      const readable =
        !writes && !this.#options.lasting && /^SQLITE_(CANTOPEN|READONLY|IOERR_SHM)/.test(systemCode(error));
      if (readable && !this.#connection) return withCopyOf(this.place, work);
      throw explainStorageError(error, this.place);
    }
  }

  /** Differs after any commit. SQLite's `data_version` counts only other connections' commits. */
  revision(): string {
    return `${this.#open()?.pragma("data_version")} ${this.#writes}`;
  }

  close(): void {
    try {
      // Two processes that close at the same moment can each leave the log to the other.
      if (this.#writes > 0) this.#connection?.pragma("wal_checkpoint(passive)");
    } catch {
      // The write is already safe in the log, and the next process folds it in.
    }
    this.#connection?.close();
    this.#connection = null;
  }

  #open(): Connection | null {
    if (this.#connection && this.#lease?.held === false) {
      this.#loss = { error: this.#lease.rescue(this.#connection), reported: false };
      this.#connection.close();
      this.#connection = null;
      this.#writes++;
    }
    return this.#connection ?? this.#adopt(openQueue(this.place));
  }

  #create(): Connection {
    makeFolderFor(this.place);
    const { connection, created } = createQueue(this.place);
    if (created) this.#options.onNotice?.(`Created a new queue at ${this.place}`);
    return this.#adopt(connection);
  }

  #adopt<C extends Connection | null>(connection: C): C {
    this.#connection = connection;
    if (connection && this.#options.lasting) {
      this.#lease = new Lease(this.place);
    }
    return connection;
  }
}

function onEmptyQueue<Result>(work: (connection: Connection) => Result): Result {
  using connection = emptyQueue();
  return work(connection);
}
