import { chmodSync, copyFileSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { BINARY, mustRun } from "../../scripts/scratch";

/** Root ignores file modes, so as root this runs a copy of the binary as `nobody`. */
export function unprivileged(p, ...args) {
  if (process.getuid() !== 0) return p.run(...args);
  const copy = join(dirname(p.home), "pigeon");
  if (!existsSync(copy)) copyFileSync(BINARY, copy);
  chmodSync(dirname(p.home), 0o755);
  chmodSync(p.home, 0o755);
  const nobody = mustRun(["id", "-u", "nobody"]).trim();
  return p.sh(
    `setpriv --reuid=${nobody} --regid=${nobody} --clear-groups ${[copy, ...args].map(Bun.$.escape).join(" ")}`,
  );
}
