import { expandPath } from "../../config/settings";
import { isFileOf } from "../../db/place";
import { invalid } from "../../errors";
import { optional } from "../../input/fields";
import { path } from "../../input/values";
import { writeAtomically } from "../../lib/file-system";
import { withProgress } from "../../output/progress";
import { notify, STDOUT, write } from "../../output/stream";
import { oneLine, plural } from "../../output/text";
import { readSnapshot } from "../../transfer/snapshot/read";
import { writeSnapshot } from "../../transfer/snapshot/write";
import { command, group, type Report } from "../command";
import { isDatabase, MAX_INPUT_BYTES } from "../input-file";
import { file, localQueue, mergeFrom, parseFile } from "./merge";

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
    if (target && (isFileOf(queue.place, target) || (await isDatabase(target))))
      throw invalid(`${target} is a database, and would be overwritten.`, "Choose another --file.");
    const { content, counts } = await withProgress((progress) =>
      queue.read((connection) =>
        connection.transaction("read", () => writeSnapshot(connection.db, progress)),
      ),
    );
    if (content.size > MAX_INPUT_BYTES) {
      notify("This snapshot is over the 512 MiB that can be imported. Use `pigeon db backup` instead.");
    }
    if (!target) {
      for (const chunk of content.chunks) if (!write(STDOUT, chunk)) break;
      return null;
    }
    writeAtomically(target, content.chunks);
    const summary = `Exported ${plural(counts.tasks ?? 0, "task")} and ${plural(counts.messages ?? 0, "message")} to ${target}`;
    return { data: { file: target, counts }, lines: () => [oneLine(summary)] };
  },
});

const importSnapshot = command({
  summary: "Restore a snapshot, or merge it into a queue in use",
  examples: ["pigeon snapshot import --file pigeon.snapshot.json"],
  fields: { file },
  run: ({ args, session }): Promise<Report> =>
    mergeFrom(session, true, async (progress) => {
      return parseFile(args.file, (content, now) => readSnapshot(content, now, progress));
    }),
});

export const snapshot = group("Back up, restore or move a queue as JSON", {
  export: exportSnapshot,
  import: importSnapshot,
});
