import fs from "node:fs";
import { dirname, join } from "node:path";
import { invalid, systemCode } from "../errors";

/** Readers see the old file or the whole new one, private to its owner. A symlink keeps pointing at it. */
export function writeAtomically(path: string, chunks: Iterable<string>): void {
  const target = canonical(path);
  // Renaming over a device such as /dev/null would replace it.
  if (fs.statSync(path, { throwIfNoEntry: false })?.isFile() === false)
    throw invalid(`${path} is not a regular file.`, "Name a file, or print to stdout.");
  if (!fs.existsSync(dirname(target)))
    throw invalid(`There is no folder ${dirname(target)}.`, "Create it first.");
  const draft = `${target}.${process.pid}.tmp`;
  const descriptor = fs.openSync(draft, "w", 0o600);
  try {
    try {
      for (const chunk of chunks) fs.writeFileSync(descriptor, chunk);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

export function hasBytes(path: string): boolean {
  return fs.existsSync(path) && fs.statSync(path).size > 0;
}

/** Empty when there is no such file. */
export function readText(path: string): string {
  return hasBytes(path) ? new TextDecoder().decode(fs.readFileSync(path)) : "";
}

/** One spelling for a path that may be reached through links. */
export function canonical(path: string): string {
  return fs.existsSync(path) ? fs.realpathSync(path) : path;
}

export function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map((path) => fs.statSync(path, { throwIfNoEntry: false }));
  return first !== undefined && first.ino === second?.ino && first.dev === second.dev;
}

/** Does nothing if `source` does not exist. */
export function copyWritable(source: string, copy: string): void {
  try {
    fs.copyFileSync(source, copy);
    fs.chmodSync(copy, 0o600);
  } catch (error) {
    if (systemCode(error) !== "ENOENT") throw error;
  }
}

export function createIfMissing(path: string, content: string, mode?: number): void {
  try {
    fs.writeFileSync(path, content, { flag: "wx", mode });
  } catch (error) {
    if (systemCode(error) !== "EEXIST") throw error;
  }
}

/** `node:os` is slow to load, and few commands need it. */
export function temporaryFolder(purpose: string): string {
  return fs.mkdtempSync(join(process.getBuiltinModule("node:os").tmpdir(), `pigeon-${purpose}-`));
}
