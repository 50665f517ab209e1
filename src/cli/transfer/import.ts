import { choice, required } from "../../input/fields";
import { keysOf } from "../../lib/collections";
import { parseRecords } from "../../transfer/json";
import { beads } from "../../transfer/trackers/beads";
import { github } from "../../transfer/trackers/github";
import { taskwarrior } from "../../transfer/trackers/taskwarrior";
import { readTracker } from "../../transfer/trackers/tracker";
import { command, type Report } from "../command";
import { apply, file, mergeFrom, parseFile } from "./merge";

const TRACKERS = { beads, github, taskwarrior };

export const importTracker = command({
  summary: "Import from Beads, GitHub or Taskwarrior",
  examples: [
    "pigeon import --from beads --file .beads/issues.jsonl",
    "task export | pigeon import --from taskwarrior --file - --apply",
  ],
  fields: { from: required(choice(keysOf(TRACKERS)), "The tracker that wrote the file"), file, apply },
  run: ({ args, session }): Promise<Report> =>
    mergeFrom(session, args.apply ?? false, () =>
      parseFile(args.file, (bytes, now) => readTracker(TRACKERS[args.from], parseRecords(bytes), now)),
    ),
});
