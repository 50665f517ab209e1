import { canonical } from "../lib/file-system";

/** What SQLite adds to a database's name for each of its files. The database itself is last. */
export const SUFFIXES = ["-shm", "-wal", ""];

/** Where a queue's files are. */
export interface Place {
  db: string;
  /** The folder in Git's directory that holds its spare and its lock. Null for a queue that has none. */
  safe: string | null;
  /** Where its backups go: the first of these folders that can be written. */
  backupFolders: () => string[];
}

/** Whether `file` is the queue at `db`, or one of the files that SQLite keeps beside it. */
export function isFileOf(db: string, file: string): boolean {
  return SUFFIXES.some((suffix) => canonical(file) === canonical(db) + suffix);
}
