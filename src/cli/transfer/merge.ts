import { existsSync, statSync } from "node:fs";
import { LocalQueue } from "../../client/local";
import type { Session } from "../../client/session";
import { expandPath, remoteOf } from "../../config/settings";
import type { Connection } from "../../db/connection";
import { withCopyOf } from "../../db/copy";
import { DamagedQueue } from "../../db/failures";
import type { SpooledFile } from "../../db/spool";
import { invalid, PigeonError, within } from "../../errors";
import { optional, required, toggle } from "../../input/fields";
import { path } from "../../input/values";
import { isSameFile } from "../../lib/file-system";
import { mergeLines } from "../../output/merge-report";
import { withProgress } from "../../output/progress";
import { type Bundle, type Progress, readBundle } from "../../transfer/bundle";
import { type MergeReport, merge } from "../../transfer/merge/merge";
import type { Report } from "../command";
import { isDatabase, nameOf, readInputFile } from "../input-file";

export const file = required(path, "The file to read; - for stdin");
export const apply = optional(toggle, "Make the changes; without it they are only previewed");

export async function localQueue(session: Session): Promise<LocalQueue> {
  const remote = remoteOf(session.settings());
  const client = remote ? null : await session.client();
  if (client instanceof LocalQueue) return client;
  throw invalid(
    `This command works on a local queue, but commands here go to ${remote}.`,
    "Run it on the server, or with PIGEON_LOCAL_ONLY=1 for the queue on this machine.",
  );
}

export async function mergeFrom(
  session: Session,
  apply: boolean,
  load: (progress: Progress) => Promise<Bundle>,
): Promise<Report> {
  const queue = await localQueue(session);
  const data = await withProgress(async (progress) => {
    const bundle = await load(progress);
    const work = (connection: Connection): MergeReport => merge({ connection, bundle, apply, progress });
    return apply ? queue.write(work, { backUp: "import" }) : queue.read(work);
  });
  return { data, lines: (screen) => mergeLines(data, screen) };
}

export async function parseFile(
  source: string,
  read: (content: SpooledFile, now: string) => Bundle,
): Promise<Bundle> {
  const name = nameOf(source);
  if (await isDatabase(expandPath(source)))
    throw invalid(`${name} is a database.`, "Use `pigeon db merge --from` for that.");
  const content = await readInputFile(source);
  return within(name, () => read(content, new Date().toISOString()));
}

/** Everything in another queue's file, which is left untouched. */
export async function readQueue(session: Session, from: string): Promise<Bundle> {
  const source = expandPath(from);
  if (!existsSync(source) || !statSync(source).isFile())
    throw invalid(`There is no file ${source}.`, "`pigeon db list` shows this project's queues and backups.");
  if (!(await isDatabase(source)))
    throw invalid(`${source} is not a queue file.`, "For a snapshot, use `pigeon snapshot import --file`.");
  if (isSameFile(source, session.settings().db.value))
    throw invalid(`${source} is the active queue.`, "Name another with --from.");
  try {
    return withCopyOf(source, ({ db }) => readBundle(db));
  } catch (error) {
    throw error instanceof DamagedQueue
      ? new PigeonError("storage", error.message, "Name another with --from.")
      : error;
  }
}
