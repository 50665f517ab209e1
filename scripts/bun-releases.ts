import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { engines } from "../package.json";
import { mustRun, scratchFolder } from "./scratch";

export const OLDEST_BUN = engines.bun.replace(">=", "");

/** A folder for the PATH with `bun` and `bunx` of one release, fetched from npm. */
export function bunRelease(release: string): string {
  const folder = join(scratchFolder(), "bin");
  const fetch = [
    "npx",
    "--yes",
    "--allow-scripts=bun",
    `--package=bun@${release}`,
    "--",
    "bun",
    "--print",
    "process.execPath",
  ];
  const executable = mustRun(fetch, { cwd: scratchFolder() }).trim();
  mkdirSync(folder);
  for (const name of ["bun", "bunx"]) symlinkSync(executable, join(folder, name));
  return folder;
}
