import fs from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, PigeonError } from "../errors";
import { canonical, hasBytes, identityOf } from "../lib/file-system";
import { hasBackupToday, makeBackupFolder, type Reason, takeBackup } from "./backups";
import { type Connection, LOCK_WAIT_MS } from "./connection";
import { cutOff, lockedOut } from "./failures";
import { makeFolderFor } from "./folder";
import { Lease } from "./lease";
import { takeLock } from "./lock";
import { createQueue, openQueue, schemaVersion } from "./open";
import type { Place } from "./place";
import {
  canComeBack,
  hasSpare,
  isKept,
  keepSpare,
  restoreFromSpare,
  retireSpare,
  SETTLE_MS,
  spareOf,
} from "./spare";

interface Listeners {
  onNotice: (text: string) => void;
  /** Called before a deleted queue is brought back. */
  beforeReturn: () => void;
}

/** How long a write waits for readers to let it into the file. If an earlier write gave up, it hardly waits. */
const CHECKPOINT_MS = { usual: 250, behind: 20 };
const OPENING_ATTEMPTS = 20;

/** A connection to whichever file holds the queue now. It outlasts that file being deleted and brought back. */
export class QueueFile {
  /** Goes up with every write here and every change of file. */
  generation = 0;
  #lease: Lease | null = null;
  #loss?: { error: Error; reported: boolean };
  #turn: "ours" | "unavailable" | null = null;

  constructor(
    readonly place: Place,
    private readonly listeners: Listeners,
  ) {}

  get isOpen(): boolean {
    return this.#lease !== null;
  }

  /** Like `current`, but it leaves the news of a lost file for that to tell. */
  refresh(): Connection | null {
    if (this.#lease?.held === false) this.#follow(this.#lease);
    this.#lease ??= this.#open();
    return this.#lease?.connection ?? null;
  }

  /** Null while there is no queue. Creates none. */
  current(): Connection | null {
    const connection = this.refresh();
    // The caller hears of a lost file at least once, and for as long as there is none in its place.
    if (this.#loss && !(connection && this.#loss.reported)) {
      this.#loss.reported = true;
      throw this.#loss.error;
    }
    return connection;
  }

  /**
   * Runs `work` in a transaction, creating the queue if need be. Null, at once, if another process is writing.
   * If it changes anything, the queue as it was is backed up: for `reason`, or else once a day.
   */
  tryWrite<Result>(work: (connection: Connection) => Result, reason?: Reason): Result | null {
    return this.#inTurn(0, () => {
      const isNew = this.current() === null;
      if (isNew) this.#create();
      const lease = this.#lease as Lease;
      const { connection } = lease;
      const behind = hasBytes(lease.log);
      const result = connection.writeUnlessLocked(() => {
        // A newer Pigeon may have upgraded the file since it was opened.
        schemaVersion(connection, this.place.db);
        const due = reason ?? (isNew || hasBackupToday(this.place) ? undefined : "daily");
        return due ? this.#backingUp(connection, work, due) : work(connection);
      });
      if (result === null) return null;
      this.generation++;
      // The spare has no log, so a write is acknowledged only once it is in the file itself.
      const inFile = connection.checkpoint(CHECKPOINT_MS[behind ? "behind" : "usual"]);
      const spare = spareOf(this.place);
      if (lease.held || (inFile && this.#turn === "ours" && spare && identityOf(spare) === lease.identity))
        return result;
      const hint = "It may have been applied. Check `pigeon log` before repeating it.";
      throw new PigeonError("unconfirmed", `${this.place.db} was deleted during the write.`, hint);
    });
  }

  /** Finishes what a writer had to leave in the log. */
  catchUp(): void {
    const lease = this.#lease;
    if (lease && hasBytes(lease.log)) this.#inTurn(0, () => lease.held && lease.connection.checkpoint(0));
  }

  /** Brings back a queue that has been deleted, if it has a spare. */
  bringBack(): void {
    const { db } = this.place;
    if (!canComeBack(this.place)) return;
    if (fs.existsSync(dirname(db))) Bun.sleepSync(SETTLE_MS);
    this.listeners.beforeReturn();
    const restored = this.#inTurn(LOCK_WAIT_MS, () => restoreFromSpare(this.place));
    if (restored === null) throw lockedOut(db);
    if (restored)
      this.listeners.onNotice(
        `${db} had been deleted, and is back. \`pigeon init --fresh\` starts a new queue.`,
      );
  }

  /** True where a queue has been, whatever is there now. */
  hasStood(): boolean {
    return hasSpare(this.place) || this.place.backupFolders().some(fs.existsSync);
  }

  /** Moves a damaged file out of the way, and returns its new path if there was one. */
  setAside(): string | null {
    this.close();
    const db = canonical(this.place.db);
    const aside = `${db}.damaged-${Date.now()}`;
    return this.#inTurn(LOCK_WAIT_MS, () => {
      retireSpare(this.place);
      const files = ["-shm", "-wal", ""].filter((suffix) => fs.existsSync(db + suffix));
      for (const suffix of files) fs.renameSync(db + suffix, aside + suffix);
      return files.includes("") ? aside : null;
    });
  }

  close(): void {
    this.#lease?.connection.close();
    this.#lease = null;
  }

  /**
   * Writers and restorers take turns by a lock in Git's directory. SQLite's own locks are in files that a
   * clean deletes, after which old and new connections would no longer see each other.
   */
  #inTurn<Result>(waitMs: number, work: () => Result): Result | null {
    if (this.#turn) return work();
    const lock = this.#lockInSafe(waitMs);
    if (lock === null) return null;
    using _ = lock;
    this.#turn = lock ? "ours" : "unavailable";
    try {
      return work();
    } finally {
      this.#turn = null;
    }
  }

  /** Undefined where there is no such lock to take, as in a sandbox. */
  #lockInSafe(waitMs: number): Disposable | null | undefined {
    const { safe } = this.place;
    if (!safe) return undefined;
    try {
      if (!fs.existsSync(safe)) fs.mkdirSync(safe, { recursive: true });
      return takeLock(join(safe, "lock"), waitMs);
    } catch {
      return undefined;
    }
  }

  /** Starts again if the file goes while it is being opened. */
  #open(): Lease | null {
    const { db } = this.place;
    const beforeUpgrade = (): void => void takeBackup(this.place, "upgrade");
    for (let attempt = 1, blank = false; attempt <= OPENING_ATTEMPTS; attempt++) {
      this.bringBack();
      const identity = identityOf(db);
      try {
        const connection = openQueue(db, { beforeUpgrade });
        const lease = connection && new Lease(db, connection, identity);
        if (lease?.held) {
          if (this.place.safe && !isKept(this.place)) this.#inTurn(0, () => keepSpare(this.place));
          return lease;
        }
        connection?.close();
        if (connection || identityOf(db) !== identity) continue;
        if (identity === undefined ? !hasSpare(this.place) : !this.hasStood()) return null;
        // It is looked at twice, since another process may have created the queue in between.
        if (blank && identity !== undefined) throw cutOff(db);
        blank = identity !== undefined;
      } catch (error) {
        if (identityOf(db) === identity) throw error;
      }
    }
    throw new PigeonError(
      "storage",
      `${db} keeps being deleted.`,
      "Stop whatever deletes it, and try again.",
    );
  }

  #create(): void {
    const { db } = this.place;
    makeFolderFor(db);
    const { connection, created } = createQueue(db);
    connection.checkpoint(CHECKPOINT_MS.usual);
    this.#lease = new Lease(db, connection, identityOf(db));
    keepSpare(this.place);
    makeBackupFolder(this.place);
    if (created) this.listeners.onNotice(`Created a new queue at ${db}`);
  }

  /** Moves on from a file that has gone, and saves its content unless the new one has it all. */
  #follow(old: Lease): void {
    this.#lease = null;
    this.generation++;
    using _ = old.connection;
    if (identityOf(old.path) === old.identity) return;
    this.#lease = this.#open();
    if (!this.#lease || !old.goesOnIn(this.#lease.connection))
      this.#loss = { error: old.rescue(), reported: false };
  }

  /** A failed daily backup is no reason to refuse a write. Any other is what makes its write safe to try. */
  #backingUp<Result>(
    connection: Connection,
    work: (connection: Connection) => Result,
    reason: Reason,
  ): Result {
    const changes = (): unknown => connection.sqlite.prepare("select total_changes()").values()[0]?.[0];
    const before = changes();
    const result = work(connection);
    try {
      if (changes() !== before) takeBackup(this.place, reason);
    } catch (error) {
      if (reason !== "daily") throw error;
      this.listeners.onNotice(`Today's backup could not be taken: ${messageOf(error)}.`);
    }
    return result;
  }
}
