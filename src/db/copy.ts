import { Database } from "bun:sqlite";
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { canonical, copyWritable, temporaryFolder } from "../lib/file-system";
import { type Connection, LOCK_WAIT_MS } from "./connection";
import { explainStorageError } from "./failures";
import { emptyQueue, openQueue } from "./open";

const FILES = ["", "-wal"];
const QUIET_ATTEMPTS = 3;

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

function copyQueue(source: string, copy: string): void {
  const stamp = (): string =>
    FILES.map((suffix) => statSync(source + suffix, { bigint: true, throwIfNoEntry: false }))
      .map((stat) => `${stat?.size} ${stat?.mtimeNs}`)
      .join();
  for (let attempt = 0; attempt < QUIET_ATTEMPTS; attempt++) {
    const before = stamp();
    for (const suffix of FILES) copyWritable(source + suffix, copy + suffix);
    if (stamp() === before) return;
    for (const suffix of FILES) rmSync(copy + suffix, { force: true });
  }
  // It is being written all the time, so only SQLite can take a consistent picture.
  copyConsistently(source, copy);
}

/** Writes what the queue holds at one moment to a new file, while others go on writing. */
export function copyConsistently(source: string, copy: string): void {
  using live = new Database(source, { readonly: true });
  live.run(`pragma busy_timeout = ${LOCK_WAIT_MS}; pragma synchronous = full`);
  live.run("vacuum into ?", [copy]);
}
