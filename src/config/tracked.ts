import { dirname, join, relative } from "node:path";
import { hasBytes } from "../lib/file-system";
import { ancestors } from "./discover";

/** Whether a file may have come with a clone. */
export function isTracked(file: string): boolean {
  // Every checkout above is asked: a clone can hold a folder that poses as a repository, but never a `.git`.
  const checkouts = ancestors(dirname(file)).filter(
    (folder) => hasBytes(join(folder, ".git")) || hasBytes(join(folder, ".git", "HEAD")),
  );
  return checkouts.some((checkout) => tracks(checkout, file));
}

/** A tracked link or submodule in place of the file's folder counts too, and so does anything Git cannot answer. */
function tracks(checkout: string, file: string): boolean {
  const paths = [dirname(file), file].map((path) =>
    relative(checkout, path).replaceAll("\\", "/").toLowerCase(),
  );
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_")));
  const pathspecs = paths.filter(Boolean).map((path) => `:(icase,literal)${path}`);
  try {
    const git = Bun.spawnSync(["git", "ls-files", "-z", "--", ...pathspecs], { cwd: checkout, env });
    const tracked = git.stdout.toString().toLowerCase().split("\0").filter(Boolean);
    return !git.success || paths.some((path) => tracked.includes(path));
  } catch {
    return true;
  }
}
