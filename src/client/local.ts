import type { ChangeList } from "../commands/changes/changes";
import type { CallOptions, ChangeQuery, Client, Patience } from "../commands/client";
import type { Access, Operation, Project } from "../commands/operation";
import { runOperation } from "../commands/run";
import type { CallingAgent } from "../config/agent";
import { filesOf, type Paths, projectOf } from "../config/settings";
import { keepConfig } from "../config/spare-config";
import type { Reason } from "../db/backups";
import { type Connection, lockWait } from "../db/connection";
import { readWithoutWriting, stampOf } from "../db/copy";
import { explainStorageError, isRefusedAccess, lockedOut, lockTimeout } from "../db/failures";
import { emptyQueue } from "../db/open";
import { QueueFile } from "../db/queue-file";
import { type Notify, systemCode } from "../errors";
import type { Fields, Input } from "../input/fields";
import { canonical, hasBytes } from "../lib/file-system";
import { pause } from "../lib/pause";
import type { ClientOptions } from "./connect";
import type { Parking } from "./parking";
import { refusedWrite } from "./sandbox";

const CATCH_UP_MS = 400;
const LONGEST_RETRY_MS = 25;

/** A queue in a file on this machine. Reads create nothing; the first write that succeeds creates it. */
export class LocalQueue implements Client, Access {
  readonly place: string;
  readonly project: Project;
  readonly file: QueueFile;
  readonly #timer?: Timer;
  readonly #agent: CallingAgent | null;
  #parking?: Parking;

  constructor({ settings, lasting, onNotice = () => {} }: ClientOptions) {
    this.place = settings.db.value;
    this.#agent = settings.agent;
    this.project = projectOf(settings);
    this.file = queueFileAt(settings, onNotice);
    // People copy the file alone, and while it is held open nothing else would empty the log.
    if (lasting) this.#timer = setInterval(() => this.file.catchUp(), CATCH_UP_MS).unref();
  }

  async call<F extends Fields, Result>(
    operation: Operation<F, Result>,
    input: Input<F>,
    options: CallOptions = {},
  ): Promise<Result> {
    const work = (connection: Connection): Result =>
      runOperation({ connection, operation, input, project: this.project, caller: options.caller });
    operation.upkeep?.(this, input);
    if (!operation.writes) return this.read(work);
    // With no queue yet, the write is tried on an empty one before any file is made.
    if (!hasBytes(this.place)) this.read((connection) => this.file.isOpen || work(connection));
    return this.write(work, options);
  }

  async changes(query: ChangeQuery, patience: Patience): Promise<ChangeList> {
    const { Parking } = await import("./parking");
    this.#parking ??= new Parking(this);
    return this.#parking.changes(query, patience);
  }

  read<Result>(work: (connection: Connection) => Result): Result {
    try {
      const connection = this.file.current();
      if (connection) return work(connection);
      using empty = emptyQueue();
      return work(empty);
    } catch (error) {
      if (this.#isOnlyReadable(error)) return readWithoutWriting(this.place, work);
      throw explainStorageError(error, this.place);
    }
  }

  /** Waits for the lock without blocking, so that timeouts and signals are heard meanwhile. */
  async write<Result>(
    work: (connection: Connection) => Result,
    options: Partial<Patience> & { backUp?: Reason } = {},
  ): Promise<Result> {
    const { timeoutMs = lockWait.ms, signal, backUp } = options;
    const start = performance.now();
    for (let attempt = 1; ; attempt++) {
      signal?.throwIfAborted();
      const result = this.tryWrite(work, backUp);
      if (result !== null) return result;
      const waited = performance.now() - start;
      if (waited >= lockWait.ms) throw lockedOut(this.place);
      if (waited >= timeoutMs) throw lockTimeout();
      await pause(1 + Math.random() * Math.min(attempt, LONGEST_RETRY_MS), signal);
    }
  }

  tryWrite<Result>(work: (connection: Connection) => Result, backUp?: Reason): Result | null {
    try {
      const result = this.file.tryWrite(work, backUp);
      this.#parking?.check();
      return result;
    } catch (error) {
      if (isRefusedAccess(error)) throw refusedWrite(error, this.place, this.#agent);
      throw explainStorageError(error, this.place);
    }
  }

  /** Differs after any commit. SQLite's `data_version` counts only other connections' commits. */
  revision(): string {
    try {
      return `${this.file.refresh()?.pragma("data_version")} ${this.file.generation}`;
    } catch (error) {
      if (this.#isOnlyReadable(error)) return stampOf(canonical(this.place));
      throw error;
    }
  }

  /** Even a read makes files beside the queue, which a sandbox, a read-only folder or a full disk does not allow. */
  #isOnlyReadable(error: unknown): boolean {
    const cannotWrite = isRefusedAccess(error) || systemCode(error).startsWith("SQLITE_IOERR_SHM");
    return cannotWrite && !this.file.isOpen && hasBytes(this.place);
  }

  close(): void {
    clearInterval(this.#timer);
    this.file.close();
  }
}

export function queueFileAt(paths: Paths, onNotice: Notify): QueueFile {
  // The config comes back first: once the queue is there, a missing config counts as removed on purpose.
  return new QueueFile(filesOf(paths), { onNotice, beforeReturn: () => keepConfig(paths, onNotice) });
}
