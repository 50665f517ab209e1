import fs from "node:fs";
import { dirname, join } from "node:path";
import { invalid, systemCode } from "../errors";

/** Readers see the old file or the whole new one, private to its owner. */
export function writeAtomically(path: string, chunks: Iterable<string | Uint8Array>): void {
  replaceAtomically(path, (draft) => {
    const descriptor = fs.openSync(draft, "w", 0o600);
    try {
      for (const chunk of chunks) fs.writeFileSync(descriptor, chunk);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/** Has `make` write a draft, which then takes the file's place. A symlink keeps pointing at it. */
export function replaceAtomically(path: string, make: (draft: string) => void): void {
  const target = canonical(path);
  // Renaming over a device such as /dev/null would replace it.
  if (fs.statSync(path, { throwIfNoEntry: false })?.isFile() === false)
    throw invalid(`${path} is not a regular file.`, "Name a file.");
  if (!fs.existsSync(dirname(target)))
    throw invalid(`There is no folder ${dirname(target)}.`, "Create it first.");
  const draft = draftFor(target);
  try {
    make(draft);
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Sandboxes number their processes alike, so a process id would not be unique. */
export function draftFor(path: string): string {
  return `${path}.${Math.random().toString(36).slice(2)}.tmp`;
}

/** Makes `link` a second name for `file`, in place of whatever it named. */
export function hardLink(file: string, link: string): void {
  replaceAtomically(link, (draft) => fs.linkSync(file, draft));
}

/** True if the file, or the folder that it is in, is a symbolic link. */
export function isLinkedElsewhere(path: string): boolean {
  return [path, dirname(path)].some((part) =>
    fs.lstatSync(part, { throwIfNoEntry: false })?.isSymbolicLink(),
  );
}

export function hasBytes(path: string): boolean {
  return (statOf(path)?.size ?? 0) > 0;
}

export function isFile(path: string): boolean {
  return statOf(path)?.isFile() === true;
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() === true;
}

/** Empty when there is no such file. */
export function readText(path: string): string {
  return hasBytes(path) ? new TextDecoder().decode(fs.readFileSync(path)) : "";
}

/** One spelling for a path that may be reached through links. */
export function canonical(path: string): string {
  try {
    return fs.realpathSync(path);
  } catch {
    return path;
  }
}

/** What a file is known by under any of its names. Undefined when there is none. */
export function identityOf(path: string): string | undefined {
  const stat = statOf(path);
  return stat && `${stat.dev} ${stat.ino}`;
}

export function isSameFile(a: string, b: string): boolean {
  const first = identityOf(a);
  return first !== undefined && first === identityOf(b);
}

/** File ids on Windows need all 64 bits. */
function statOf(path: string): fs.BigIntStats | undefined {
  try {
    return fs.statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Does nothing if `source` does not exist. */
export function copyWritable(source: string, copy: string): void {
  try {
    fs.copyFileSync(source, copy);
    fs.chmodSync(copy, fs.statSync(copy).mode | 0o600);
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

/** For a change that is only a precaution, in a place that may not be writable. */
export function ifPossible(change: () => void): void {
  try {
    change();
  } catch {
    return;
  }
}
