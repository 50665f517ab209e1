import { LocalQueue } from "../../client/local";
import type { Session } from "../../client/session";
import { expandPath, remoteOf } from "../../config/settings";
import { invalid, within } from "../../errors";
import { optional, required, toggle } from "../../input/fields";
import { path } from "../../input/values";
import { mergeLines } from "../../output/merge-report";
import { withProgress } from "../../output/progress";
import type { Bundle, Progress } from "../../transfer/bundle";
import { merge } from "../../transfer/merge/merge";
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
    // The bundle has been checked, so there is no need to try it on an empty queue first.
    return queue.use(apply, (connection) => merge({ connection, bundle, apply, progress }), {
      rehearse: false,
    });
  });
  return { data, lines: (screen) => mergeLines(data, screen) };
}

export async function parseFile(
  source: string,
  read: (bytes: Uint8Array, now: string) => Bundle,
): Promise<Bundle> {
  const name = nameOf(source);
  if (await isDatabase(expandPath(source)))
    throw invalid(`${name} is a database.`, "Use `pigeon db merge --from` for that.");
  const bytes = await readInputFile(source);
  return within(name, () => read(bytes, new Date().toISOString()));
}
