import fs from "node:fs";
import { dirname, join } from "node:path";
import { systemCode } from "../errors";
import {
  copyWritable,
  draftFor,
  hardLink,
  hasBytes,
  isLinkedElsewhere,
  isSameFile,
} from "../lib/file-system";
import { storeBackup } from "./backups";
import { Connection } from "./connection";
import { cutOff, DamagedQueue } from "./failures";
import { makeFolderFor } from "./folder";
import { versionIfWhole } from "./open";
import type { Place } from "./place";

/**
 * The spare is a hard link to the queue's file, kept in Git's directory, where `git clean` does not reach.
 * It is never opened: two names for one file get two logs, which corrupts it.
 */

const LOG_FILES = ["-wal", "-shm"];
/** Time for whatever is deleting the folder to finish with it. */
export const SETTLE_MS = 50;

export function spareOf({ safe }: Place): string | null {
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

/** Links the spare to the queue. Where that cannot be done, commands work all the same and `doctor` says so. */
export function keepSpare(place: Place): void {
  const spare = spareOf(place);
  if (!spare || !fs.existsSync(place.db) || isKept(place)) return;
  try {
    retireSpare(place);
    // A clean would take only the link, and a copy in its place would be a second queue.
    if (!isLinkedElsewhere(place.db)) hardLink(place.db, spare);
  } catch {
    return;
  }
}

/** It may be all that is left of an earlier queue, so it goes among the backups. */
export function retireSpare(place: Place): void {
  const spare = spareOf(place);
  if (spare && hasSpare(place)) storeBackup(place, "replaced", (path) => fs.renameSync(spare, path));
}

/**
 * Puts a copy of the spare where the queue was. As a new file it is out of the reach of processes that
 * still have the old one open. False if the queue is there after all.
 */
export function restoreFromSpare(place: Place): boolean {
  const { db } = place;
  const spare = spareOf(place);
  if (!spare || !canComeBack(place)) return false;
  const leftovers = ["", ...LOG_FILES].map((suffix) => db + suffix).filter(fs.existsSync);
  const draft = draftFor(db);
  try {
    makeFolderFor(db);
    copyWritable(spare, draft);
    copyWritable(`${db}-wal`, `${draft}-wal`);
    checkCopy(draft, db);
    if (hasBytes(db)) return false;
    for (const file of leftovers) fs.rmSync(file, { force: true });
    try {
      hardLink(draft, spare);
    } catch {
      // A sandbox may forbid writing in Git's directory. The next command outside it links the spare.
    }
    fs.linkSync(draft, db);
    return true;
  } catch (error) {
    // Another process was quicker, or the folder has been deleted again.
    if (systemCode(error) === "EEXIST" || !fs.existsSync(dirname(db))) return false;
    throw error;
  } finally {
    for (const suffix of ["", ...LOG_FILES]) fs.rmSync(draft + suffix, { force: true });
  }
}

/** Also folds in the copy's log, and gets it onto the disk before it becomes the only one. */
function checkCopy(draft: string, path: string): void {
  {
    using copy = new Connection(draft);
    if (versionIfWhole(copy, draft, path) === 0) throw cutOff(path);
    if (copy.pragma("quick_check(1)") !== "ok")
      throw new DamagedQueue(`${path} was deleted, and its spare is damaged.`);
  }
  const descriptor = fs.openSync(draft, "r+");
  fs.fsyncSync(descriptor);
  fs.closeSync(descriptor);
}
