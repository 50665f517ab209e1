import { lockWait } from "../db/connection";
import { lockedOut } from "../db/failures";
import { makeFolderFor } from "../db/folder";
import { takeLock } from "../db/lock";
import { writeAtomically } from "../lib/file-system";
import { CONFIG_VERSION, configKeyFor, readConfigFile } from "./config-file";
import type { Config, ConfigKey } from "./keys";

/** A null removes the key. */
export type ConfigEdits = { [Key in ConfigKey]?: Config[Key] | null };

export function saveConfig(path: string, edits: ConfigEdits): void {
  makeFolderFor(path);
  using lock = takeLock(`${path}.lock`, lockWait.ms);
  if (!lock) throw lockedOut(path);
  const kept = Object.entries(readConfigFile(path)).filter(
    ([key]) => key !== "version" && !((configKeyFor(key) ?? "") in edits),
  );
  const set = Object.entries(edits).filter(([, value]) => value !== null);
  const content = { version: CONFIG_VERSION, ...Object.fromEntries([...kept, ...set]) };
  writeAtomically(path, [`${JSON.stringify(content, null, 2)}\n`]);
}
