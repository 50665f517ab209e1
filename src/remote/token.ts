import { basename, dirname } from "node:path";
import { findRepository } from "../config/discover";
import type { Settings } from "../config/settings";

export const WITHHELD =
  "Your token was not sent, because the address comes from a config file that Git tracks. If you trust it, set PIGEON_URL to it.";

/** Cloning a repository must not redirect a secret: your own token never goes to an address that came with it. */
export async function mustWithholdToken({ remoteUrl, remoteToken }: Settings): Promise<boolean> {
  const ownToken = remoteToken.source === "env" || remoteToken.source === "user";
  return ownToken && remoteUrl.source === "project" && isTracked(remoteUrl.origin);
}

/** A tracked link or submodule on the way counts too, and so does anything that Git cannot answer. */
async function isTracked(file: string): Promise<boolean> {
  const folder = dirname(file);
  const project = dirname(folder);
  if (!(await findRepository(project))) return false;
  const name = basename(folder);
  const paths = [name, `${name}/${basename(file)}`];
  try {
    const git = Bun.spawnSync(
      ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--", `:(icase)${name}`],
      { cwd: project },
    );
    const tracked = git.stdout.toString().toLowerCase().split("\0");
    return !git.success || paths.some((path) => tracked.includes(path));
  } catch {
    return true;
  }
}
