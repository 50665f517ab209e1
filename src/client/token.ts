import { dirname, join, relative } from "node:path";
import { ancestors } from "../config/discover";
import type { Settings } from "../config/settings";
import { hasBytes } from "../lib/file-system";

export const WITHHELD =
  "Your token was not sent, because the address comes from a config file that Git tracks. If you trust it, set PIGEON_URL to it.";

/** Cloning a repository must not redirect a secret: your own token never goes to an address that came with it. */
export function mustWithholdToken({ remoteUrl, remoteToken }: Settings): boolean {
  const ownToken = remoteToken.source === "env" || remoteToken.source === "user";
  if (!ownToken || remoteUrl.source !== "project") return false;
  // Every checkout above is asked: a clone can hold a folder that poses as a repository, but never a `.git`.
  const checkouts = ancestors(dirname(remoteUrl.origin)).filter(
    (folder) => hasBytes(join(folder, ".git")) || hasBytes(join(folder, ".git", "HEAD")),
  );
  return checkouts.some((checkout) => tracks(checkout, remoteUrl.origin));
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
