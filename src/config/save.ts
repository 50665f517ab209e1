import { Database } from "bun:sqlite";
import { LOCK_WAIT_MS } from "../db/connection";
import { makeFolderFor } from "../db/folder";
import { writeAtomically } from "../lib/file-system";
import { CONFIG_VERSION, configKeyFor, readConfigFile } from "./config-file";
import type { Config, ConfigKey } from "./keys";

/** A null removes the key. */
export type ConfigEdits = { [Key in ConfigKey]?: Config[Key] | null };

export function saveConfig(path: string, edits: ConfigEdits): void {
  makeFolderFor(path);
  // SQLite's file lock is portable and ends with its process, so a crash leaves no stale lock.
  using lock = new Database(`${path}.lock`);
  lock.run(`pragma busy_timeout = ${LOCK_WAIT_MS}`);
  lock.run("begin immediate");
  const kept = Object.entries(readConfigFile(path)).filter(
    ([key]) => key !== "version" && !((configKeyFor(key) ?? "") in edits),
  );
  const set = Object.entries(edits).filter(([, value]) => value !== null);
  const content = { version: CONFIG_VERSION, ...Object.fromEntries([...kept, ...set]) };
  writeAtomically(path, [`${JSON.stringify(content, null, 2)}\n`]);
}
