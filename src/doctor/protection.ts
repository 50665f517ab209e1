import { filesOf, type Paths } from "../config/settings";
import { needsSpare, spareConfigOf } from "../config/spare-config";
import { newestBackup } from "../db/backups";
import { isKept } from "../db/spare";
import { hasBytes, isLinkedElsewhere, isSameFile } from "../lib/file-system";
import { type Finding, passed, warning } from "./finding";

/** What a clean of the checkout would take for good. */
export function checkProtection(paths: Paths, isRemote: boolean): Finding[] {
  const place = filesOf(paths);
  const { db } = place;
  const config = paths.projectConfig;
  const spareConfig = spareConfigOf(paths);
  const hasQueue = !isRemote && hasBytes(db);
  const exposed = [
    ...(place.safe && hasQueue && !isLinkedElsewhere(db) && !isKept(place) ? [db] : []),
    ...(spareConfig && hasBytes(config) && !isSameFile(config, spareConfig) && needsSpare(config)
      ? [config]
      : []),
  ];
  if (exposed.length > 0) {
    const message = `\`git clean\` would delete ${exposed.join(" and ")} for good: no hard link can be kept in ${paths.safe}.`;
    const fix =
      "Run `pigeon status` once where Git's directory can be written, such as outside a sandbox. It must be on the same file system.";
    return [warning("protection", message, fix)];
  }
  if (!hasQueue) return [];
  const newest = newestBackup(place);
  const spare = isKept(place)
    ? "The queue comes back if it is deleted."
    : "The queue has no spare, as only a checkout's own .pigeon/pigeon.db does, so deleting it is final.";
  return [
    passed(
      "protection",
      `${spare} ${newest ? `The newest backup is ${newest.path}.` : "It has no backup yet."}`,
    ),
  ];
}
