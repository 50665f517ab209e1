import { basename } from "node:path";
import type { LocalQueue } from "../../client/local";
import type { Session } from "../../client/session";
import { expandPath } from "../../config/settings";
import { listBackups, newestBackup, type Reason, takeBackup, writeBackup } from "../../db/backups";
import { DamagedQueue } from "../../db/failures";
import { APPLICATION_ID } from "../../db/open";
import { isFileOf } from "../../db/place";
import { invalid, PigeonError } from "../../errors";
import { optional } from "../../input/fields";
import { path } from "../../input/values";
import { hasBytes } from "../../lib/file-system";
import { withProgress } from "../../output/progress";
import { restoreLines } from "../../output/restore-report";
import { oneLine } from "../../output/text";
import { emptyBundle, type Records } from "../../transfer/bundle";
import { compare, holdsNothing, type RestoreReport, replaceAll } from "../../transfer/restore";
import { command, type Report } from "../command";
import { isDatabase } from "../input-file";
import { apply, localQueue, readQueue } from "./merge";

export const backup = command({
  summary: "Write a consistent copy of the queue, even while others write",
  examples: ["pigeon db backup", "pigeon db backup --file ~/pigeon-before-cleanup.db"],
  fields: { file: optional(path, "Where to write it (default: among the queue's own backups)") },
  async run({ args, session }): Promise<Report> {
    const queue = await localQueue(session);
    const target = args.file === undefined ? undefined : expandPath(args.file);
    if (args.file === "-")
      throw invalid("A backup cannot go to stdout.", "Name a file, or use `pigeon snapshot export`.");
    if (target && !(await isFreeForBackup(target, queue.place)))
      throw invalid(
        `${target} is not an earlier backup, and would be overwritten.`,
        "Choose another --file.",
      );
    const file = queue.read(() => {
      if (!hasBytes(queue.place))
        throw new PigeonError("not_found", `There is no queue at ${queue.place} yet.`);
      if (target) writeBackup(queue.place, target);
      return target ?? takeBackup(queue.file.place, "manual");
    });
    return { data: { file }, lines: () => [`Backed up to ${oneLine(file)}`] };
  },
});

export const restore = command({
  summary: "Put the queue back as it was in a backup",
  examples: ["pigeon db restore", "pigeon db restore --from old.db --apply"],
  fields: { from: optional(path, "The backup's file (default: the newest)"), apply },
  async run({ args, session }): Promise<Report> {
    const queue = await localQueue(session);
    const from = args.from === undefined ? defaultSource(queue) : expandPath(args.from);
    const records = await readQueue(session, from);
    const damaged = isDamaged(queue);
    const preview = (): RestoreReport =>
      damaged
        ? compare(null, records)
        : queue.read((connection) => connection.transaction("read", () => compare(connection.db, records)));
    const outcome = args.apply
      ? await replaceQueue(session, records, { damaged, reason: "restore", note: `From ${basename(from)}` })
      : preview();
    const data = { applied: args.apply ?? false, from, previous: null, ...outcome };
    const closing = args.apply
      ? ["Restored.", ...(data.previous ? [`The queue as it was is kept at ${data.previous}`] : [])]
      : ["This is a preview. Add --apply to make these changes."];
    return {
      data,
      lines: (screen) => [
        oneLine(`From ${from}`),
        ...(damaged ? ["The queue itself is damaged, so it counts as empty."] : []),
        "",
        ...restoreLines(data, screen),
        "",
        ...closing.map(oneLine),
      ],
    };
  },
});

/** What `init --fresh` does. */
export async function startAfresh(session: Session): Promise<Replaced> {
  const queue = await localQueue(session);
  const damaged = isDamaged(queue);
  // Backups of an empty queue would push out those that matter.
  if (!damaged && queue.read(({ db }) => holdsNothing(db))) return { previous: null };
  const { previous } = await replaceQueue(session, emptyBundle(), {
    damaged,
    reason: "fresh",
    note: "Started afresh",
  });
  return { previous };
}

interface Replaced {
  /** Where the queue as it was has been kept. */
  previous: string | null;
}

async function replaceQueue(
  session: Session,
  records: Records,
  options: { damaged: boolean; reason: Reason; note: string },
): Promise<RestoreReport & Replaced> {
  const { damaged, reason, note } = options;
  const queue = await localQueue(session);
  const aside = damaged ? queue.file.setAside(() => isDamaged(queue)) : null;
  const by = session.settings().by.value;
  const report = await withProgress((progress) =>
    queue.write(
      ({ db }) => {
        const differences = compare(db, records);
        replaceAll(db, records, { note, by, progress });
        return differences;
      },
      { backUp: aside ? undefined : reason },
    ),
  );
  const saved = listBackups(queue.file.place).find((backup) => backup.reason === reason);
  return { ...report, previous: aside ?? saved?.path ?? null };
}

function defaultSource(queue: LocalQueue): string {
  const newest = newestBackup(queue.file.place);
  if (newest) return newest.path;
  throw new PigeonError(
    "not_found",
    `There is no backup of ${queue.place}.`,
    "Name a copy with --from, or start again with `pigeon init --fresh`.",
  );
}

function isDamaged(queue: LocalQueue): boolean {
  try {
    return queue.read((connection) => connection.pragma("integrity_check(1)") !== "ok");
  } catch (error) {
    if (error instanceof DamagedQueue) return true;
    throw error;
  }
}

/** A queue in use has a write-ahead log, which its header says. A backup has none. */
async function isFreeForBackup(target: string, queue: string): Promise<boolean> {
  if (isFileOf(queue, target)) return false;
  if (!hasBytes(target)) return true;
  if (!(await isDatabase(target))) return false;
  const header = Buffer.from(await Bun.file(target).slice(0, 100).bytes());
  return header.length === 100 && header[18] === 1 && header.readUInt32BE(68) === APPLICATION_ID;
}
