import { statSync } from "node:fs";
import { messageOf, PigeonError, systemCode } from "../errors";
import { Connection, LOCK_WAIT_MS } from "./connection";

/** The number of migrations, stated here so that an up-to-date queue opens without loading them. */
export const SCHEMA_VERSION = 2;
/** "Pige" in ASCII: marks a SQLite file as a queue. */
const APPLICATION_ID = 0x50696765;

/**
 * Opens an existing queue, migrating it if it is older. Null when there is none yet; creates nothing.
 * Errors name `path`, which differs from `file` for a copy.
 */
export function openQueue(file: string, path = file): Connection | null {
  if (!hasContent(file)) return null;
  const connection = new Connection(file);
  return closingOnFailure(connection, () => {
    const version = schemaVersion(connection, path);
    if (version === 0) {
      connection.close();
      return null;
    }
    // A copy made by a backup tool comes without the log, and its readers would wait for writers.
    enableWal(connection);
    if (version < SCHEMA_VERSION) migrate(connection, path);
    return makeDurable(connection);
  });
}

/** Safe when many processes do it at once; `created` is true for just one of them. */
export function createQueue(path: string): { connection: Connection; created: boolean } {
  const connection = new Connection(path, true);
  return closingOnFailure(connection, () => {
    schemaVersion(connection, path);
    enableWal(connection);
    const created = migrate(connection, path) === 0;
    return { connection: makeDurable(connection), created };
  });
}

/** Stands in for a queue that does not exist yet. */
export function emptyQueue(): Connection {
  return createQueue(":memory:").connection;
}

/** 0 for a blank file. Refuses another program's database and a newer Pigeon's. */
export function schemaVersion(connection: Connection, path: string): number {
  return connection.transaction("read", () => readVersion(connection, path));
}

/** Turns SQLite's error into one that names the file and the fix. */
export function explainStorageError(error: unknown, path: string): unknown {
  const [prefix, kind = ""] = systemCode(error).split("_");
  if (prefix !== "SQLITE") return error;
  const access = "Make the file and its folder writable, or set PIGEON_DB to a path that is.";
  const hints: Record<string, string> = {
    BUSY: `Another process held the write lock for ${LOCK_WAIT_MS / 1000} s. End it and try again.`,
    FULL: "Free some disk space and try again. Nothing was changed.",
    IOERR: "Check that the disk is working and has free space, then try again.",
    READONLY: access,
    CANTOPEN: access,
    NOTADB: "The file is damaged or is not a queue. Check PIGEON_DB, or restore a backup.",
  };
  const hint = hints[kind] ?? "Run `pigeon doctor` for the extent of the damage and the fix.";
  return new PigeonError("storage", `Cannot use ${path}: ${messageOf(error)}.`, hint);
}

function readVersion(connection: Connection, path: string): number {
  if (connection.pragma("application_id") !== APPLICATION_ID) {
    if (connection.pragma("schema_version") === 0) return 0;
    const hint = "Point PIGEON_DB at a queue, or at a path that does not exist yet.";
    throw new PigeonError("storage", `${path} is a SQLite database but not a Pigeon queue.`, hint);
  }
  const version = Number(connection.pragma("user_version"));
  if (version <= SCHEMA_VERSION) return version;
  throw new PigeonError(
    "storage",
    `${path} is from a newer Pigeon (schema ${version}; this one reads up to ${SCHEMA_VERSION}).`,
    "Update Pigeon: `bun update --global task-pigeon`.",
  );
}

/** Returns the version it found. Foreign keys are still off here, or a table rebuild would drop child rows. */
function migrate(connection: Connection, path: string): number {
  const { MIGRATIONS } = require("./migrations") as typeof import("./migrations");
  connection.sqlite.run("pragma synchronous = full");
  return connection.transaction("write", () => {
    // Read again under the lock: another process may have just migrated.
    const version = schemaVersion(connection, path);
    for (const migration of MIGRATIONS.slice(version)) {
      for (const statement of migration.split("--> statement-breakpoint"))
        connection.sqlite.prepare(statement.trim()).run();
    }
    connection.pragma(`application_id = ${APPLICATION_ID}`);
    connection.pragma(`user_version = ${SCHEMA_VERSION}`);
    return version;
  });
}

/** Changing the journal mode ignores `busy_timeout`, so racing processes retry with jitter. */
function enableWal(connection: Connection): void {
  const deadline = Date.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      connection.pragma("journal_mode = wal");
      return;
    } catch (error) {
      if (!systemCode(error).startsWith("SQLITE_BUSY") || Date.now() > deadline) throw error;
      Bun.sleepSync(1 + Math.random() * 10);
    }
  }
}

/** `fullfsync` matters on macOS, where a plain fsync stops at the drive's cache. */
function makeDurable(connection: Connection): Connection {
  connection.sqlite.run("pragma synchronous = full; pragma fullfsync = on; pragma foreign_keys = on");
  return connection;
}

function hasContent(path: string): boolean {
  // A path that may not be looked at must not pass for an empty queue.
  try {
    return statSync(path).size > 0;
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(systemCode(error))) return false;
    throw error;
  }
}

function closingOnFailure<T>(connection: Connection, work: () => T): T {
  try {
    return work();
  } catch (error) {
    connection.close();
    throw error;
  }
}
