import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { systemCode } from "../errors";

/** Creates the folder of `file`. A `.pigeon` folder ignores itself in Git. */
export function makeFolderFor(file: string): void {
  const folder = dirname(file);
  mkdirSync(folder, { recursive: true });
  if (basename(folder) !== ".pigeon") return;
  try {
    writeFileSync(join(folder, ".gitignore"), "*\n", { flag: "wx" });
  } catch (error) {
    if (systemCode(error) !== "EEXIST") throw error;
  }
}
