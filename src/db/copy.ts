import { Database } from "bun:sqlite";
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { canonical, copyWritable, hasBytes, temporaryFolder } from "../lib/file-system";
import { Connection, lockWait } from "./connection";
import { explainStorageError } from "./failures";
import { emptyQueue, openQueue, SCHEMA_VERSION, versionIfWhole } from "./open";

const FILES = ["", "-wal"];
const QUIET_ATTEMPTS = 3;
const READ_ATTEMPTS = 30;

/**
 * Runs `work` on a private copy of a queue, log included. Opening the original, even read-only, would
 * leave files beside it, and could not upgrade an older one.
 */
export function withCopyOf<T>(path: string, work: (connection: Connection) => T): T {
  const folder = temporaryFolder("copy");
  const copy = join(folder, "copy.db");
  try {
    copyQueue(canonical(path), copy);
    using connection = openQueue(copy, { path }) ?? emptyQueue();
    return work(connection);
  } catch (error) {
    throw explainStorageError(error, path);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/**
 * Runs a read where nothing at all can be written, as in a read-only sandbox. Writers empty the log, so the
 * file alone is nearly always the whole queue. A read that a write may have cut through is made again.
 */
export function readWithoutWriting<T>(path: string, work: (connection: Connection) => T): T {
  const file = canonical(path);
  for (let attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
    if (attempt > 0) Bun.sleepSync(attempt);
    const before = stampOf(file);
    if (hasBytes(`${file}-wal`)) continue;
    try {
      using connection = new Connection(file, "immutable");
      connection.pragma("temp_store = memory");
      if (versionIfWhole(connection, file, path) < SCHEMA_VERSION) break;
      const result = work(connection);
      if (stampOf(file) === before) return result;
    } catch (error) {
      if (stampOf(file) === before) throw explainStorageError(error, path);
    }
  }
  return withCopyOf(path, work);
}

/** Differs after any write to the queue or its log. */
export function stampOf(file: string): string {
  return FILES.map((suffix) => statSync(file + suffix, { bigint: true, throwIfNoEntry: false }))
    .map((stat) => `${stat?.size ?? 0} ${stat?.size ? stat.mtimeNs : ""}`)
    .join();
}

function copyQueue(source: string, copy: string): void {
  for (let attempt = 0; attempt < QUIET_ATTEMPTS; attempt++) {
    const before = stampOf(source);
    for (const suffix of FILES) copyWritable(source + suffix, copy + suffix);
    if (stampOf(source) === before) return;
    for (const suffix of FILES) rmSync(copy + suffix, { force: true });
  }
  // It is being written all the time, so only SQLite can take a consistent picture.
  copyConsistently(source, copy);
}

/** Writes what the queue holds at one moment to a new file, while others go on writing. */
export function copyConsistently(source: string, copy: string): void {
  using live = new Database(source, { readonly: true });
  live.run(`pragma busy_timeout = ${lockWait.ms}; pragma synchronous = full`);
  live.run("vacuum into ?", [copy]);
}
