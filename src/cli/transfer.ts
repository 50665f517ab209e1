import { existsSync, statSync } from "node:fs";
import { LocalQueue } from "../client/local";
import { countTasks } from "../commands/overview";
import { conflictCopies, projectQueues } from "../config/other-queues";
import { expandPath, remoteOf } from "../config/settings";
import { withCopyOf } from "../db/copy";
import { countRows } from "../db/rows";
import { invalid, toFailure, within } from "../errors";
import { canonical, isSameFile, writeAtomically } from "../file-system";
import { optional, required } from "../input/fields";
import { choice, toggle, unique } from "../input/types";
import { path } from "../input/values";
import type { Counts } from "../model";
import { mergeLines } from "../output/merge-report";
import { withProgress } from "../output/progress";
import { STDOUT, write } from "../output/stream";
import { oneLine, plural } from "../output/text";
import { pause } from "../pause";
import { type Bundle, type Progress, readBundle } from "../transfer/bundle";
import { parseJson, parseRecords } from "../transfer/json";
import { merge } from "../transfer/merge";
import { readSnapshot } from "../transfer/snapshot-read";
import { writeSnapshot } from "../transfer/snapshot-write";
import { beads } from "../transfer/trackers/beads";
import { github } from "../transfer/trackers/github";
import { taskwarrior } from "../transfer/trackers/taskwarrior";
import { readTracker } from "../transfer/trackers/tracker";
import { command, group, type Report } from "./command";
import { isDatabase, MAX_INPUT_BYTES, nameOf, readInputFile } from "./input-file";
import type { Session } from "./session";

const TRACKERS = { beads, github, taskwarrior };
const file = required(path, "The file to read; - for stdin");
const apply = optional(toggle, "Make the changes; without it they are only previewed");

const exportSnapshot = command({
  summary: "Write the whole queue as JSON",
  examples: [
    "pigeon snapshot export --file pigeon.snapshot.json",
    "pigeon snapshot export | gzip > backup.json.gz",
  ],
  fields: { file: optional(path, "Where to write it (default: stdout)") },
  async run({ args, session }): Promise<Report | null> {
    const queue = await localQueue(session);
    const target = args.file === undefined || args.file === "-" ? null : expandPath(args.file);
    const isQueueFile = (file: string): boolean =>
      ["", "-wal", "-shm"].some((suffix) => canonical(file) === canonical(queue.place) + suffix);
    if (target && (isQueueFile(target) || (await isDatabase(target))))
      throw invalid(`${target} is a database, and would be overwritten.`, "Choose another --file.");
    const { chunks, counts } = await withProgress((progress) =>
      queue.use(false, (connection) =>
        connection.transaction("read", () => writeSnapshot(connection.db, progress)),
      ),
    );
    if (chunks.reduce((bytes, chunk) => bytes + Buffer.byteLength(chunk), 0) > MAX_INPUT_BYTES) {
      await session.say(
        "This snapshot is over the 512 MiB that can be imported. Back up the .db file too; `pigeon db merge` reads that.",
      );
    }
    if (!target) {
      for (const chunk of chunks) if (!(await write(STDOUT, chunk))) break;
      return null;
    }
    writeAtomically(target, chunks);
    const summary = `Exported ${plural(counts.tasks ?? 0, "task")} and ${plural(counts.messages ?? 0, "message")} to ${target}`;
    return { data: { file: target, counts }, lines: () => [oneLine(summary)] };
  },
});

const importSnapshot = command({
  summary: "Restore a snapshot, or merge it into a queue in use",
  examples: ["pigeon snapshot import --file pigeon.snapshot.json"],
  fields: { file },
  run: ({ args, session }): Promise<Report> =>
    mergeFrom(session, true, (progress) =>
      parseFile(args.file, parseJson, (json, now) => readSnapshot(json, now, progress)),
    ),
});

export const importTracker = command({
  summary: "Import from Beads, GitHub or Taskwarrior",
  examples: [
    "pigeon import --from beads --file .beads/issues.jsonl",
    "task export | pigeon import --from taskwarrior --file - --apply",
  ],
  fields: {
    from: required(
      choice(Object.keys(TRACKERS) as (keyof typeof TRACKERS)[]),
      "The tracker that wrote the file",
    ),
    file,
    apply,
  },
  run: ({ args, session }): Promise<Report> =>
    mergeFrom(session, args.apply ?? false, () =>
      parseFile(args.file, parseRecords, (records, now) => readTracker(TRACKERS[args.from], records, now)),
    ),
});

const mergeQueue = command({
  summary: "Merge another queue into this one, leaving it untouched",
  examples: [
    "pigeon db merge --from .worktrees/old/.pigeon/pigeon.db",
    "pigeon db merge --from old.db --apply",
  ],
  fields: { from: required(path, "The other queue's file"), apply },
  run: ({ args, session }): Promise<Report> =>
    mergeFrom(session, args.apply ?? false, async () => {
      const source = expandPath(args.from);
      if (!existsSync(source) || !statSync(source).isFile())
        throw invalid(`There is no file ${source}.`, "`pigeon db list` shows this project's queues.");
      if (!(await isDatabase(source)))
        throw invalid(
          `${source} is not a queue file.`,
          "For a snapshot, use `pigeon snapshot import --file`.",
        );
      if (isSameFile(source, (await session.settings()).db.value))
        throw invalid(`${source} is the active queue.`, "Name another with --from.");
      return withCopyOf(source, ({ db }) => readBundle(db));
    }),
});

interface Listed {
  path: string;
  active: boolean;
  counts?: Counts;
  tasks?: number;
  messages?: number;
  error?: string;
}

const listQueues = command({
  summary: "List the queues in this project and its worktrees",
  examples: ["pigeon db list"],
  fields: {},
  async run({ session }): Promise<Report> {
    const active = canonical((await localQueue(session)).place);
    const paths = unique([active, ...conflictCopies(active), ...(await projectQueues(process.cwd()))]);
    const queues = paths.map(
      (place): Listed => ({ path: place, active: place === active, ...contentOf(place) }),
    );
    const describe = ({ tasks = 0, counts, messages = 0, error }: Listed): string =>
      error ??
      `${plural(tasks, "task")} (${tasks - (counts?.done ?? 0)} active), ${plural(messages, "message")}`;
    const lines = queues.flatMap((queue) => [
      `${queue.active ? "*" : " "} ${queue.path}${queue.active ? " (active)" : ""}`,
      `    ${describe(queue)}`,
    ]);
    return { data: { queues }, lines: () => lines.map(oneLine) };
  },
});

export const snapshot = group("Back up, restore or move a queue as JSON", {
  export: exportSnapshot,
  import: importSnapshot,
});
export const db = group("Find and merge queue files", { list: listQueues, merge: mergeQueue });

async function localQueue(session: Session): Promise<LocalQueue> {
  const remote = remoteOf(await session.settings());
  const client = remote ? null : await session.client();
  if (client instanceof LocalQueue) return client;
  throw invalid(
    `This command works on a local queue, but commands here go to ${remote}.`,
    "Run it on the server, or with PIGEON_LOCAL_ONLY=1 for the queue on this machine.",
  );
}

async function mergeFrom(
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

async function parseFile<Json>(
  source: string,
  parse: (text: string) => Json,
  read: (json: Json, now: string) => Bundle,
): Promise<Bundle> {
  const name = nameOf(source);
  if (await isDatabase(expandPath(source)))
    throw invalid(`${name} is a database.`, "Use `pigeon db merge --from` for that.");
  const json = await collected(readInputFile(source).then((text) => within(name, () => parse(text))));
  return collected(within(name, () => read(json, new Date().toISOString())));
}

/** Each step leaves garbage several times the file's size, and with memory to spare Bun would keep it all. */
async function collected<T>(step: T | Promise<T>): Promise<T> {
  const result = await step;
  await pause(0);
  Bun.gc(true);
  return result;
}

function contentOf(queue: string): Omit<Listed, "path" | "active"> {
  if (!existsSync(queue)) return { error: "not created yet" };
  try {
    return withCopyOf(queue, ({ db }) => ({
      counts: countTasks({ db }),
      tasks: countRows(db, "tasks"),
      messages: countRows(db, "messages"),
    }));
  } catch (error) {
    return { error: toFailure(error).message };
  }
}
