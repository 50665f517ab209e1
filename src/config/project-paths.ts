/** Turns paths as they were typed on this machine into paths from the project's top. */

import { isAbsolute, join, relative, resolve } from "node:path";
import { outsideProject, pathForFile, splitPaths } from "../input/paths";
import { canonical, ifPossible, isFolder, isSameFile } from "../lib/file-system";
import { ancestors, findRepository, nearestProject } from "./discover";
import { expandPath } from "./settings";
import { findWorkplace } from "./workplace";

/** The top of the checkout that the current folder is in. */
export function projectTop(): string {
  return findWorkplace()?.worktree ?? nearestProject(process.cwd()) ?? process.cwd();
}

/** Relative paths start at `folder`. */
export function fromProjectTop(typed: string | readonly string[], folder: string): string[] {
  const top = projectTop();
  return splitPaths(typed).map((path) => {
    const whole = /^~(\/|$)/.test(path) ? expandPath(path) : resolve(folder, path);
    const inside =
      /^(\w+:\/\/|[a-z]:\/)/i.test(path) && !isAbsolute(path) ? undefined : insideProject(whole, top);
    if (inside === undefined) throw outsideProject(path, top);
    // What was typed has no commas left, but the folder that it was typed in may have.
    return pathForFile(inside) + (path.endsWith("/") || isFolder(whole) ? "/" : "");
  });
}

/** Undefined for a path that is in none of the project's worktrees. It need not exist. */
export function insideProject(path: string, top: string): string | undefined {
  const existing = ancestors(path).find(isFolder) ?? path;
  for (const spelling of [path, join(canonical(existing), relative(existing, path))]) {
    const inside = relative(worktreeOf(spelling, top) ?? top, spelling);
    if (!/^\.\.([/\\]|$)/.test(inside) && !isAbsolute(inside))
      return (process.platform === "win32" ? inside.replaceAll("\\", "/") : inside) || ".";
  }
  return undefined;
}

/** Another worktree may lie anywhere, even inside this one. */
function worktreeOf(path: string, top: string): string | undefined {
  let checkout: string | undefined;
  ifPossible(() => {
    const theirs = findRepository(path);
    if (
      theirs &&
      theirs.checkout !== top &&
      isSameFile(theirs.commonDir, findRepository(top)?.commonDir ?? "")
    )
      checkout = theirs.checkout;
  });
  return checkout;
}
