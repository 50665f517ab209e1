import fs from "node:fs";
import { dirname, join } from "node:path";
import { makeFolderFor } from "../db/folder";
import { SETTLE_MS } from "../db/spare";
import type { Notify } from "../errors";
import {
  createIfMissing,
  hardLink,
  ifPossible,
  isLinkedElsewhere,
  isSameFile,
  writeAtomically,
} from "../lib/file-system";
import { readConfig } from "./config-file";
import type { Paths } from "./settings";
import { isTracked } from "./tracked";

export function spareConfigOf({ safe }: Paths): string | null {
  return safe && join(safe, "config.json");
}

/** Keeps a hard link to the project config in Git's directory, and brings the file back after a clean. */
export function keepConfig(paths: Paths, onNotice: Notify): void {
  const { projectConfig: file } = paths;
  const spare = spareConfigOf(paths);
  if (!spare) return;
  if (!fs.existsSync(file) && fs.existsSync(spare)) {
    if (wasRemovedAlone(file, paths.db.value)) return void ifPossible(() => fs.rmSync(spare));
    if (fs.existsSync(file)) return;
    makeFolderFor(file);
    writeAtomically(file, [fs.readFileSync(spare, "utf8")]);
    createIfMissing(`${file}.lock`, "");
    onNotice(`${file} had been deleted, and is back.`);
  }
  if (!fs.existsSync(file) || isSameFile(file, spare)) return;
  ifPossible(() => {
    fs.mkdirSync(dirname(spare), { recursive: true });
    if (needsSpare(file)) hardLink(file, spare);
    else fs.rmSync(spare, { force: true });
  });
}

/** An address that came with a clone must not return as an untracked file, or a token would be sent to it. */
export function needsSpare(file: string): boolean {
  return !isLinkedElsewhere(file) && !(readConfig(file).remoteUrl && isTracked(file));
}

/** A clean also takes the queue and the config's lock. Somebody who deletes only the config means it. */
function wasRemovedAlone(file: string, db: string): boolean {
  const neighbours = [`${file}.lock`, db].filter((other) => dirname(other) === dirname(file));
  const isAlone = (): boolean => !fs.existsSync(file) && neighbours.some(fs.existsSync);
  if (!isAlone()) return false;
  Bun.sleepSync(SETTLE_MS);
  return isAlone();
}
