import fs from "node:fs";
import { dirname, join } from "node:path";
import { createIfMissing, ifPossible, replaceAtomically } from "../lib/file-system";
import { copyConsistently } from "./copy";
import { type Place, SUFFIXES } from "./place";

/** Why a backup was taken. `replaced` is a file that gave way to another, and may be damaged. */
const REASONS = ["manual", "daily", "upgrade", "import", "restore", "fresh", "replaced"] as const;

export type Reason = (typeof REASONS)[number];

export interface Backup {
  path: string;
  reason: Reason;
  createdAt: string;
}

const KEPT_OF_EACH = 3;
const NAME = /^(\d{4}-\d\d-\d\dT\d\d)-(\d\d)-(\d\d\.\d{3}Z)-([a-z]+)\.db$/;

/** Newest first. */
export function listBackups(place: Place): Backup[] {
  const backups = place.backupFolders().flatMap((folder) =>
    namesIn(folder).flatMap((name): Backup[] => {
      const [, hour, minute, second, word] = NAME.exec(name) ?? [];
      const reason = REASONS.find((known) => known === word);
      return reason ? [{ path: join(folder, name), reason, createdAt: `${hour}:${minute}:${second}` }] : [];
    }),
  );
  return backups.sort((a, b) => (a.createdAt < b.createdAt ? 1 : -1));
}

/** What `db restore` takes by default. */
export function newestBackup(place: Place): Backup | undefined {
  return listBackups(place).find(({ reason }) => reason !== "replaced");
}

/** False once today has a backup, or an attempt at one has failed. */
export function isDailyDue(place: Place): boolean {
  const date = today();
  const isTodays = (name: string): boolean => name.startsWith(date) && /\.(db|skipped)$/.test(name);
  return !place.backupFolders().some((folder) => namesIn(folder).some(isTodays));
}

/** On a nearly full disk, every write would otherwise fill the rest with another attempt. */
export function skipDaily(place: Place): void {
  ifPossible(() => createIfMissing(join(makeBackupFolder(place), `${today()}.skipped`), ""));
}

/** Inside a write, this saves the queue as it was before that write. */
export function takeBackup(place: Place, reason: Reason): string {
  return storeBackup(place, reason, (path) => writeBackup(place.db, path));
}

/** The file appears whole or not at all, and only its owner can read it. */
export function writeBackup(db: string, path: string): void {
  replaceAtomically(path, (draft) => {
    fs.writeFileSync(draft, "", { mode: 0o600 });
    copyConsistently(db, draft);
  });
}

/** Has `put` make a new backup's file, and then drops the oldest ones. */
export function storeBackup(place: Place, reason: Reason, put: (path: string) => void): string {
  const folder = makeBackupFolder(place);
  const path = join(folder, `${new Date().toISOString().replaceAll(":", "-")}-${reason}.db`);
  put(path);
  // A clock that was once ahead must not make the new backup the first to go.
  const others = listBackups(place).filter((backup) => backup.reason === reason && backup.path !== path);
  const outdated = others.slice(KEPT_OF_EACH - 1).map((backup) => backup.path);
  for (const old of outdated.filter((other) => dirname(other) === folder))
    for (const suffix of SUFFIXES) fs.rmSync(old + suffix, { force: true });
  return path;
}

/** The folder also marks that a queue has stood in this place. */
export function makeBackupFolder(place: Place): string {
  let failure: unknown;
  for (const folder of place.backupFolders()) {
    try {
      fs.mkdirSync(folder, { recursive: true });
      fs.accessSync(folder, fs.constants.W_OK);
      createIfMissing(join(folder, ".gitignore"), "*\n");
      return folder;
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

function namesIn(folder: string): string[] {
  try {
    return fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  } catch {
    // Another user's backups are none of ours.
    return [];
  }
}

function today(): string {
  return new Date().toISOString().slice(0, 10);
}
