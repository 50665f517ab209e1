import fs from "node:fs";
import { dirname } from "node:path";
import { messageOf, type Notify, PigeonError, systemCode } from "../errors";
import { canonical, hasBytes, identityOf, ifPossible } from "../lib/file-system";
import { isDailyDue, makeBackupFolder, newestBackup, type Reason, skipDaily, takeBackup } from "./backups";
import { type Connection, lockWait } from "./connection";
import { withCopyOf } from "./copy";
import { cutOff, lockedOut } from "./failures";
import { makeFolderFor } from "./folder";
import { Lease } from "./lease";
import { sharesEvent } from "./lineage";
import { createQueue, openQueue, schemaVersion } from "./open";
import { type Place, SUFFIXES } from "./place";
import {
  canComeBack,
  hasSpare,
  isKept,
  isSpare,
  keepLog,
  keepSpare,
  restoreFromSpare,
  retireSpare,
  SETTLE_MS,
} from "./spare";
import { Turn } from "./turn";

interface Listeners {
  onNotice: Notify;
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
  #mentionedBackups = false;
  #wasSetAside = false;
  #hadSpare = false;
  readonly #turn: Turn;

  constructor(
    readonly place: Place,
    private readonly listeners: Listeners,
  ) {
    this.#turn = new Turn(place.safe);
  }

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
    return this.#turn.take(0, () => {
      const isNew = this.current() === null;
      if (isNew) this.#create();
      const lease = this.#lease as Lease;
      const { connection } = lease;
      if (this.#turn.isExclusive && !keepLog(this.place, lease)) return null;
      const behind = hasBytes(lease.log);
      const before = connection.totalChanges();
      const hasChanged = (): boolean => connection.totalChanges() !== before;
      const result = connection.writeUnlessLocked(() => {
        // A newer Pigeon may have upgraded the file since it was opened.
        schemaVersion(connection, this.place.db);
        const outcome = work(connection);
        const due = reason ?? (!isNew && isDailyDue(this.place) ? "daily" : undefined);
        if (due && hasChanged()) this.#backUp(due);
        return outcome;
      });
      if (result === null) return null;
      this.generation++;
      // A write is acknowledged only once the spare has it: in the file itself, or else in the kept log.
      const inFile = connection.checkpoint(CHECKPOINT_MS[behind ? "behind" : "usual"]);
      const isInSpare = (): boolean => inFile && this.#turn.isExclusive && isSpare(this.place, lease);
      if (lease.held || isInSpare() || !hasChanged()) return result;
      const hint = "It may have been applied. Check `pigeon log` before repeating it.";
      throw new PigeonError("unconfirmed", `${this.place.db} was deleted during the write.`, hint);
    });
  }

  /** Finishes what a writer had to leave in the log. */
  catchUp(): void {
    const lease = this.#lease;
    if (lease && hasBytes(lease.log)) this.#turn.take(0, () => lease.held && lease.connection.checkpoint(0));
  }

  /** Brings back a queue that has been deleted, if it has a spare. */
  bringBack(): void {
    const { db } = this.place;
    if (!canComeBack(this.place)) return;
    if (fs.existsSync(dirname(db))) Bun.sleepSync(SETTLE_MS);
    const restored = this.#turn.take(lockWait.ms, () =>
      restoreFromSpare(this.place, this.listeners.beforeReturn),
    );
    if (restored === null) throw lockedOut(db);
    if (!restored) return;
    const next =
      hasBytes(db) && !isKept(this.place)
        ? "Git's directory cannot be written, so another clean would lose what is written from now on."
        : "`pigeon init --fresh` starts a new queue.";
    this.listeners.onNotice(`${db} had been deleted, and is back. ${next}`);
  }

  /** True where a queue has been, whatever is there now. */
  hasStood(): boolean {
    return hasSpare(this.place) || this.place.backupFolders().some(fs.existsSync);
  }

  /** Moves the file out of the way if it is damaged, and returns its new path if there was one. */
  setAside(isDamaged: () => boolean): string | null {
    const db = canonical(this.place.db);
    const aside = `${db}.damaged-${Date.now()}`;
    const moved = this.#turn.take(lockWait.ms, () => {
      // Another process may just have repaired it.
      if (!isDamaged()) return [];
      this.close();
      this.#wasSetAside = true;
      retireSpare(this.place);
      const files = SUFFIXES.filter((suffix) => fs.existsSync(db + suffix));
      for (const suffix of files) fs.renameSync(db + suffix, aside + suffix);
      return files;
    });
    if (moved === null) throw lockedOut(db);
    return moved.includes("") ? aside : null;
  }

  close(): void {
    this.#lease?.connection.close();
    this.#lease = null;
  }

  /** Starts again if the file goes while it is being opened. */
  #open(): Lease | null {
    const { db } = this.place;
    for (let attempt = 1, wasBlank = false; attempt <= OPENING_ATTEMPTS; attempt++) {
      const found = this.#look();
      if (found instanceof Lease) return found;
      if (found === "no queue") return null;
      // A blank file is looked at twice, since another process may be creating the queue in it.
      if (found === "blank" && wasBlank) throw cutOff(db);
      wasBlank = found === "blank";
    }
    throw new PigeonError(
      "storage",
      `${db} keeps being deleted.`,
      "Stop whatever deletes it, and try again.",
    );
  }

  #look(): Lease | "no queue" | "blank" | "changing" {
    const { db } = this.place;
    this.bringBack();
    const identity = identityOf(db);
    if (identity === undefined && hasSpare(this.place)) return "changing";
    try {
      const connection = openQueue(db, { beforeUpgrade: () => void takeBackup(this.place, "upgrade") });
      const lease = connection && new Lease(db, connection, identity);
      if (lease?.held) {
        this.#hadSpare = isKept(this.place);
        if (this.place.safe && !this.#hadSpare) this.#turn.take(0, () => this.#adopt(lease.connection));
        return lease;
      }
      connection?.close();
      if (connection || identityOf(db) !== identity) return "changing";
    } catch (error) {
      // A clean may have taken the log's files, and not yet reached this one.
      if (systemCode(error).startsWith("SQLITE_IOERR")) Bun.sleepSync(SETTLE_MS);
      if (identityOf(db) === identity) throw error;
      return "changing";
    }
    if (identity !== undefined) return this.hasStood() ? "blank" : "no queue";
    this.#mentionBackups();
    return "no queue";
  }

  /** Gives the spare to the file that is in the queue's place now, and says if that leaves work behind. */
  #adopt(connection: Connection): void {
    const earlier = keepSpare(this.place);
    ifPossible(() => {
      if (!earlier || withCopyOf(earlier, (old) => sharesEvent("latest", old, connection))) return;
      this.listeners.onNotice(
        `${this.place.db} has been replaced by a file that lacks its latest changes. \`pigeon db merge --from ${Bun.$.escape(earlier)} --apply\` brings them back.`,
      );
    });
  }

  #mentionBackups(): void {
    if (this.#mentionedBackups || this.#wasSetAside || !newestBackup(this.place)) return;
    this.#mentionedBackups = true;
    this.listeners.onNotice(`${this.place.db} is gone, but it has backups: see \`pigeon db restore\`.`);
  }

  #create(): void {
    const { db } = this.place;
    makeFolderFor(db);
    const { connection, created } = createQueue(db);
    connection.checkpoint(CHECKPOINT_MS.usual);
    this.#lease = new Lease(db, connection, identityOf(db));
    keepSpare(this.place);
    makeBackupFolder(this.place);
    if (created && !this.#wasSetAside) this.listeners.onNotice(`Created a new queue at ${db}`);
  }

  /** Moves on from a file that has gone, and saves its content unless the new one has it all. */
  #follow(old: Lease): void {
    this.#lease = null;
    this.generation++;
    using _ = old.connection;
    if (identityOf(old.path) === old.identity) return;
    // What the spare lacks was never acknowledged, so there it is enough that this is the same queue.
    const end = this.#hadSpare ? "first" : "latest";
    this.#lease = this.#open();
    if (!this.#lease || !sharesEvent(end, old.connection, this.#lease.connection))
      this.#loss = { error: old.rescue(), reported: false };
  }

  /** A failed daily backup is no reason to refuse a write. Any other is what makes its write safe to try. */
  #backUp(reason: Reason): void {
    try {
      takeBackup(this.place, reason);
    } catch (error) {
      if (reason !== "daily") throw error;
      skipDaily(this.place);
      this.listeners.onNotice(`Today's backup could not be taken: ${messageOf(error)}.`);
    }
  }
}
