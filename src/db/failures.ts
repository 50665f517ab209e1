import { messageOf, PigeonError, systemCode } from "../errors";
import { lockWait } from "./connection";

/** The queue's file cannot be read as it is. `db restore` and `init --fresh` set such a file aside. */
export class DamagedQueue extends PigeonError {
  constructor(
    message: string,
    hint = "`pigeon db restore` brings back the newest backup, and keeps the damaged file.",
  ) {
    super("storage", message, hint);
  }
}

export function cutOff(path: string): DamagedQueue {
  const hint = "`pigeon db restore` brings back the newest backup; `pigeon init --fresh` starts again.";
  return new DamagedQueue(`${path} held a queue, but is now empty or cut off.`, hint);
}

export function lockedOut(path: string): PigeonError {
  const message = `Cannot use ${path}: another process has held the write lock for ${lockWait.ms / 1000} s.`;
  return new PigeonError("storage", message, "End that process and try again.");
}

/** Turns SQLite's error into one that names the file and the fix. */
export function explainStorageError(error: unknown, path: string): unknown {
  const [prefix, kind = ""] = systemCode(error).split("_");
  if (prefix !== "SQLITE") return error;
  const message = `Cannot use ${path}: ${messageOf(error)}.`;
  if (kind === "BUSY") return lockedOut(path);
  if (kind === "CORRUPT") return new DamagedQueue(message);
  if (kind === "NOTADB")
    return new DamagedQueue(
      message,
      "If it is the right file, `pigeon db restore` brings back the newest backup.",
    );
  const access = "Make the file and its folder writable, or set PIGEON_DB to a path that is.";
  const hints: Record<string, string> = {
    FULL: "Free some disk space and try again. Nothing was changed.",
    IOERR: "Check that the disk is working and has free space, then try again.",
    READONLY: access,
    CANTOPEN: access,
  };
  return new PigeonError("storage", message, hints[kind] ?? "Run `pigeon doctor` for the cause and the fix.");
}

/** The caller's own time limit passed while it waited for the lock. */
export function lockTimeout(): PigeonError {
  return new PigeonError(
    "timeout",
    "Another process held the write lock until the time was up.",
    "Nothing was changed. Try again.",
  );
}

/** The file or its folder may not be written, as in a sandbox. */
export function isRefusedAccess(error: unknown): boolean {
  return /^(SQLITE_(CANTOPEN|READONLY)|EROFS|EACCES|EPERM)/.test(systemCode(error));
}
