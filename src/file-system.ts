import {
  closeSync,
  existsSync,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";

/** Readers see the old file or the whole new one, private to its owner. A symlink keeps pointing at it. */
export function writeAtomically(path: string, chunks: Iterable<string>): void {
  const target = canonical(path);
  const draft = `${target}.${process.pid}.tmp`;
  const descriptor = openSync(draft, "w", 0o600);
  try {
    try {
      for (const chunk of chunks) writeFileSync(descriptor, chunk);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** One spelling for a path that may be reached through links. */
export function canonical(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}
