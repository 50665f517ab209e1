import type { Settings } from "../config/settings";
import { isTracked } from "../config/tracked";

export const WITHHELD =
  "Your token was not sent, because the address comes from a config file that Git tracks. If you trust it, set PIGEON_URL to it.";

/** Cloning a repository must not redirect a secret: your own token never goes to an address that came with it. */
export function mustWithholdToken({ remoteUrl, remoteToken }: Settings): boolean {
  const ownToken = remoteToken.source === "env" || remoteToken.source === "user";
  if (!ownToken || remoteUrl.source !== "project") return false;
  return isTracked(remoteUrl.origin);
}
