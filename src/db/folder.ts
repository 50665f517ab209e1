import { mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createIfMissing } from "../lib/file-system";

/** Creates the folder of `file`. A `.pigeon` folder ignores itself in Git. */
export function makeFolderFor(file: string): void {
  const folder = dirname(file);
  mkdirSync(folder, { recursive: true });
  if (basename(folder) === ".pigeon") createIfMissing(join(folder, ".gitignore"), "*\n");
}
