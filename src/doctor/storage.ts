import { accessSync, constants, existsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ancestors } from "../config/discover";
import { conflictCopies, projectQueues } from "../config/other-queues";
import type { Sourced } from "../config/settings";
import { newestBackup } from "../db/backups";
import { Connection } from "../db/connection";
import { cutOff, explainStorageError } from "../db/failures";
import { SCHEMA_VERSION, versionIfWhole } from "../db/open";
import type { QueueFile } from "../db/queue-file";
import { messageOf, systemCode } from "../errors";
import { canonical, hasBytes } from "../lib/file-system";
import { type Finding, passed, problem, warning } from "./finding";

const SYNCED_FOLDER =
  /^(dropbox( \(.*\))?|onedrive( ?-.*)?|google ?drive(-.*)?|my drive|icloud ?drive|mobile documents|cloudstorage|nextcloud|owncloud)$/i;
const SYNC_MARKERS = [".stfolder", ".dropbox.cache", ".sync/ID"];

export function checkDatabase(file: QueueFile): Finding[] {
  const { db } = file.place;
  file.bringBack();
  if (existsSync(db) && !hasBytes(db) && file.hasStood()) throw cutOff(db);
  if (!hasBytes(db) && newestBackup(file.place))
    return [
      warning("schema", `${db} is gone, but it has backups.`, "`pigeon db restore` brings back the newest."),
    ];
  if (!hasBytes(db)) return [passed("schema", "No queue yet; the first write creates it.")];
  try {
    using connection = new Connection(db);
    const version = versionIfWhole(connection, db);
    const upgrade = version < SCHEMA_VERSION ? `; opening it upgrades it to ${SCHEMA_VERSION}` : "";
    const damage = connection.pragma("integrity_check(1)");
    const orphan = connection.pragma("foreign_key_check");
    const fault =
      damage !== "ok" ? String(damage) : orphan && `a row of ${orphan} points to a missing record`;
    return [
      passed("schema", `Version ${version}${upgrade}.`),
      fault ? damaged(db, String(fault)) : passed("integrity", "No damage found."),
    ];
  } catch (error) {
    if (systemCode(error).startsWith("SQLITE_CORRUPT")) return [damaged(db, messageOf(error))];
    throw explainStorageError(error, db);
  }
}

export function checkWriteAccess(db: string): Finding[] {
  const folder = ancestors(dirname(db)).find(existsSync) ?? db;
  if (!statSync(folder).isDirectory())
    return [
      problem(
        "write access",
        `${folder} is a file, not a folder.`,
        "Set PIGEON_DB to a path inside a folder.",
      ),
    ];
  const locked = [folder, db, `${db}-wal`, `${db}-shm`].filter(
    (path) => existsSync(path) && !isWritable(path),
  );
  if (locked.length === 0) return [passed("write access", "The queue and its folder are writable.")];
  return locked.map((path) =>
    problem(
      "write access",
      `${path} is not writable.`,
      "Allow writing to it (`chmod u+w`), or set PIGEON_DB to another path.",
    ),
  );
}

export function checkStrayQueues({ value: db, source, origin }: Sourced<string>): Finding[] {
  const strays = projectQueues(process.cwd()).filter((path) => path !== canonical(db));
  if (strays.length === 0) return [passed("other queues", "None in this project or its worktrees.")];
  // With the queue chosen on purpose, the other one may well be the team's.
  const fix = (path: string): string =>
    source === "default" ? mergeAdvice(path) : `If you meant to share that one, unset ${origin}.`;
  return strays.map((path) => warning("other queues", `${path} is a separate queue.`, fix(path)));
}

export function checkSync(db: string): Finding[] {
  const findings: Finding[] = [];
  const synced = ancestors(dirname(canonical(db))).find(
    (folder) =>
      SYNCED_FOLDER.test(basename(folder)) || SYNC_MARKERS.some((marker) => existsSync(join(folder, marker))),
  );
  if (synced) {
    const message = `The queue is inside the synced folder ${synced}. Locks do not cross machines, so two can claim one task.`;
    findings.push(
      warning(
        "sync",
        message,
        "Use it from one machine at a time, or move it out and share it with `pigeon serve`.",
      ),
    );
  }
  for (const copy of conflictCopies(db)) {
    findings.push(warning("sync", `${copy} looks like a sync conflict copy.`, mergeAdvice(copy)));
  }
  return findings.length > 0 ? findings : [passed("sync", "Not in a synced folder, and no conflict copies.")];
}

function mergeAdvice(path: string): string {
  return `Preview \`pigeon db merge --from ${Bun.$.escape(path)}\`, repeat it with --apply, then delete that file.`;
}

function damaged(db: string, detail: string): Finding {
  const fix =
    "`pigeon db restore` brings back the newest backup and keeps this file, which `sqlite3 FILE .recover` may salvage.";
  return problem("integrity", `${db} is damaged: ${detail}.`, fix);
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
