/**
 * The spare is a hard link to the queue's file, kept in Git's directory, where `git clean` does not reach.
 * It is never opened: two names for one file get two logs, which corrupts it.
 */

import fs from "node:fs";
import { join } from "node:path";
import { systemCode } from "../errors";
import {
  copyWritable,
  draftFor,
  hardLink,
  hasBytes,
  identityOf,
  ifPossible,
  isLinkedElsewhere,
  isSameFile,
  temporaryFolder,
} from "../lib/file-system";
import { storeBackup } from "./backups";
import { Connection } from "./connection";
import { DamagedQueue, explainStorageError } from "./failures";
import { makeFolderFor } from "./folder";
import type { Lease } from "./lease";
import { eventAt } from "./lineage";
import { versionIfWhole } from "./open";
import { type Place, SUFFIXES } from "./place";

/** Time for whatever is deleting the folder to finish with it. */
export const SETTLE_MS = 50;
const DAMAGED = -1;

function spareOf({ safe }: Place): string | null {
  return safe && join(safe, "spare");
}

export function hasSpare(place: Place): boolean {
  const spare = spareOf(place);
  return spare !== null && fs.existsSync(spare);
}

/** Gone, or replaced by an empty file, while the spare still has it. */
export function canComeBack(place: Place): boolean {
  return !hasBytes(place.db) && hasSpare(place) && !isKept(place);
}

export function isKept(place: Place): boolean {
  const spare = spareOf(place);
  return spare !== null && isSameFile(place.db, spare);
}

/** Whether the file that `lease` has open is the spare, whatever is in the queue's place by now. */
export function isSpare(place: Place, lease: Lease): boolean {
  const spare = spareOf(place);
  return spare !== null && identityOf(spare) === lease.identity;
}

/**
 * Links the spare to the queue, and returns where the file that it held before has gone. Where that cannot
 * be done, commands work all the same and `doctor` says so.
 */
export function keepSpare(place: Place): string | null {
  const spare = spareOf(place);
  if (!spare || !fs.existsSync(place.db) || isKept(place)) return null;
  let retired: string | null = null;
  ifPossible(() => {
    retired = retireSpare(place);
    // A clean would take only the link, and a copy in its place would be a second queue.
    if (!isLinkedElsewhere(place.db)) hardLink(place.db, spare);
  });
  return retired;
}

/**
 * Links the log beside the spare before a write, in case the writer is killed or a reader holds the write
 * back from the file. False if the queue is being deleted, and must come back before it is written.
 */
export function keepLog(place: Place, lease: Lease): boolean {
  const spare = spareOf(place);
  if (!spare || !isSpare(place, lease)) return true;
  const kept = keptLogOf(spare);
  if (isSameFile(lease.log, kept)) return true;
  if (hasBytes(kept)) {
    // Either SQLite has folded that log in and dropped it, or a clean has taken it and not yet the file.
    Bun.sleepSync(SETTLE_MS);
    if (!lease.held) return false;
    if (reachOf(spare, kept) > (eventAt("latest", lease.connection)?.id ?? 0)) {
      fs.rmSync(place.db, { force: true });
      return false;
    }
  }
  ifPossible(() => {
    fs.rmSync(kept, { force: true });
    fs.linkSync(lease.log, kept);
  });
  return lease.held;
}

/** It may be all that is left of an earlier queue, so it goes among the backups. */
export function retireSpare(place: Place): string | null {
  const spare = spareOf(place);
  if (!spare || !hasSpare(place)) return null;
  return storeBackup(place, "replaced", (path) => {
    if (needsKeptLog(spare)) fs.renameSync(keptLogOf(spare), `${path}-wal`);
    fs.rmSync(keptLogOf(spare), { force: true });
    fs.renameSync(spare, path);
    fs.chmodSync(path, 0o600);
  });
}

/**
 * Puts a copy of the spare where the queue was. As a new file it is out of the reach of processes that
 * still have the old one open. False if the queue is there after all.
 */
export function restoreFromSpare(place: Place, beforeReturn: () => void): boolean {
  const { db } = place;
  const spare = spareOf(place);
  if (!spare || !canComeBack(place)) return false;
  const leftovers = SUFFIXES.map((suffix) => db + suffix).filter(fs.existsSync);
  const log = needsKeptLog(spare) ? keptLogOf(spare) : `${db}-wal`;
  using copy = copyOfSpare(spare, log);
  if (copy.reach === DAMAGED) throw new DamagedQueue(`${db} was deleted, and its spare is damaged.`);
  const draft = draftFor(db);
  try {
    makeFolderFor(db);
    fs.copyFileSync(copy.path, draft);
    syncToDisk(draft);
    // A clean after this point takes the draft too, so the queue never returns without what this puts back.
    beforeReturn();
    if (hasBytes(db)) return false;
    for (const file of leftovers) fs.rmSync(file, { force: true });
    // A sandbox may forbid writing in Git's directory. The next command outside it links the spare.
    ifPossible(() => {
      hardLink(draft, spare);
      fs.rmSync(keptLogOf(spare), { force: true });
    });
    fs.linkSync(draft, db);
    return true;
  } catch (error) {
    // Another process was quicker, or another clean has taken the draft.
    if (["EEXIST", "ENOENT"].includes(systemCode(error))) return false;
    throw error;
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

function keptLogOf(spare: string): string {
  return `${spare}.log`;
}

/** A writer that could not link its own log may have moved on since, and replaying this one would undo that. */
function needsKeptLog(spare: string): boolean {
  const kept = keptLogOf(spare);
  return hasBytes(kept) && reachOf(spare, kept) >= reachOf(spare, null);
}

function reachOf(spare: string, log: string | null): number {
  using copy = copyOfSpare(spare, log);
  return copy.reach;
}

/** Made where no clean can disturb it, with the log folded in if it exists. `reach` is its latest event's id. */
function copyOfSpare(spare: string, log: string | null): Disposable & { path: string; reach: number } {
  const folder = temporaryFolder("spare");
  const path = join(folder, "copy.db");
  const remove = (): void => fs.rmSync(folder, { recursive: true, force: true });
  const ending = (reach: number): ReturnType<typeof copyOfSpare> => ({
    path,
    reach,
    [Symbol.dispose]: remove,
  });
  try {
    copyWritable(spare, path);
    if (log) copyWritable(log, `${path}-wal`);
    using copy = new Connection(path);
    const isSound = versionIfWhole(copy, path) > 0 && copy.pragma("quick_check(1)") === "ok";
    return ending(isSound ? (eventAt("latest", copy)?.id ?? 0) : DAMAGED);
  } catch (error) {
    if (explainStorageError(error, path) instanceof DamagedQueue) return ending(DAMAGED);
    remove();
    throw error;
  }
}

function syncToDisk(file: string): void {
  const descriptor = fs.openSync(file, "r+");
  fs.fsyncSync(descriptor);
  fs.closeSync(descriptor);
}
