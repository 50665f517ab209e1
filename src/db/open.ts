import { statSync } from "node:fs";
import { isBusy, PigeonError, systemCode } from "../errors";
import { Connection, lockWait } from "./connection";
import { cutOff } from "./failures";

/** The number of migrations, stated here so that an up-to-date queue opens without loading them. */
export const SCHEMA_VERSION = 3;
/** "Pige" in ASCII: marks a SQLite file as a queue. */
export const APPLICATION_ID = 0x50696765;

/**
 * Opens an existing queue, migrating it if it is older. Null when there is none yet; creates nothing.
 * Errors name `path`, which differs from `file` for a copy.
 */
export function openQueue(
  file: string,
  options: { path?: string; beforeUpgrade?: () => void } = {},
): Connection | null {
  const { path = file, beforeUpgrade } = options;
  if (sizeOf(file) === 0) return null;
  const connection = new Connection(file);
  return closingOnFailure(connection, () => {
    const version = versionIfWhole(connection, file, path);
    if (version === 0) {
      connection.close();
      return null;
    }
    // A copy made by a backup tool comes without the log, and its readers would wait for writers.
    enableWal(connection);
    if (version < SCHEMA_VERSION) migrate(connection, path, beforeUpgrade);
    return makeDurable(connection);
  });
}

/** Safe when many processes do it at once; `created` is true for just one of them. */
export function createQueue(path: string): { connection: Connection; created: boolean } {
  const connection = new Connection(path, "create");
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

/** Also refuses a file whose last page is cut short, which SQLite would read as if it ended in zeros. */
export function versionIfWhole(connection: Connection, file: string, path = file): number {
  return connection.transaction("read", () => {
    const isBlank = connection.pragma("page_count") === 0;
    if (!isBlank && sizeOf(file) % Number(connection.pragma("page_size")) !== 0) throw cutOff(path);
    return readVersion(connection, path);
  });
}

/** 0 for a blank file. Refuses another program's database and a newer Pigeon's. */
export function schemaVersion(connection: Connection, path: string): number {
  return connection.transaction("read", () => readVersion(connection, path));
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
function migrate(connection: Connection, path: string, beforeUpgrade?: () => void): number {
  const { MIGRATIONS } = require("./migrations") as typeof import("./migrations");
  connection.sqlite.run("pragma synchronous = full");
  return connection.transaction("write", () => {
    // Read again under the lock: another process may have just migrated.
    const version = schemaVersion(connection, path);
    if (version < SCHEMA_VERSION) beforeUpgrade?.();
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
  const deadline = Date.now() + lockWait.ms;
  for (;;) {
    try {
      connection.pragma("journal_mode = wal");
      // The log's files appear only at the next read.
      connection.pragma("schema_version");
      return;
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
      Bun.sleepSync(1 + Math.random() * 10);
    }
  }
}

/** `fullfsync` matters on macOS, where a plain fsync stops at the drive's cache. */
function makeDurable(connection: Connection): Connection {
  connection.sqlite.run(
    "pragma synchronous = full; pragma fullfsync = on; pragma foreign_keys = on; pragma temp_store = memory",
  );
  return connection;
}

function sizeOf(path: string): number {
  // A path that may not be looked at must not pass for an empty queue.
  try {
    return statSync(path).size;
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(systemCode(error))) return 0;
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
