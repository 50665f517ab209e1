import { basename, dirname } from "node:path";
import { ancestors } from "../../config/discover";
import { expandPath } from "../../config/settings";
import { findWorkplace } from "../../config/workplace";
import { within } from "../../errors";
import { choice, required } from "../../input/fields";
import { keysOf } from "../../lib/collections";
import { isSameFile } from "../../lib/file-system";
import { SkipList } from "../../lib/skip-list";
import type { Bundle } from "../../transfer/bundle";
import { backlog } from "../../transfer/trackers/backlog";
import { backlogRecords } from "../../transfer/trackers/backlog-folder";
import { beads } from "../../transfer/trackers/beads";
import { github, githubRecords } from "../../transfer/trackers/github";
import { readTracker } from "../../transfer/trackers/read";
import { parseRecords } from "../../transfer/trackers/records";
import { taskmaster, taskmasterRecords } from "../../transfer/trackers/taskmaster";
import { taskwarrior } from "../../transfer/trackers/taskwarrior";
import { command, type Report } from "../command";
import { apply, file, mergeFrom, parseFile } from "./merge";

type Reader = (source: string) => Promise<Bundle>;

const READERS = {
  beads: (source) => parseFile(source, (content, now) => readTracker(beads, parseRecords(content), now)),
  github: (source) =>
    parseFile(source, (content, now) => readTracker(github, githubRecords(parseRecords(content)), now)),
  taskwarrior: (source) =>
    parseFile(source, (content, now) => readTracker(taskwarrior, parseRecords(content), now)),
  async backlog(source): Promise<Bundle> {
    const skipped = new SkipList();
    return within(source, () =>
      readTracker(backlog, backlogRecords(expandPath(source), skipped), new Date().toISOString(), skipped),
    );
  },
  taskmaster: (source) =>
    parseFile(source, (content, now) => {
      const skipped = new SkipList();
      return readTracker(taskmaster, taskmasterRecords(content, otherProject(source), skipped), now, skipped);
    }),
} satisfies Record<string, Reader>;

export const importTracker = command({
  summary: "Import from Beads, GitHub, Taskwarrior, Backlog.md or Task Master",
  examples: [
    "pigeon import --from beads --file .beads/issues.jsonl",
    "task export | pigeon import --from taskwarrior --file - --apply",
    "pigeon import --from backlog --file backlog",
  ],
  fields: {
    from: required(choice(keysOf(READERS)), "The tracker that wrote the file"),
    file: { ...file, about: "The file to read, - for stdin, or Backlog.md's folder" },
    apply,
  },
  run: ({ args, session }): Promise<Report> =>
    mergeFrom(session, args.apply ?? false, () => READERS[args.from](args.file)),
});

/** Task Master numbers every project's tasks from 1, so a `.taskmaster` that is not this checkout's own is known by its folder. */
function otherProject(source: string): string {
  const own = ancestors(expandPath(source)).find((folder) => basename(folder) === ".taskmaster");
  const isHere = !own || isSameFile(dirname(own), findWorkplace()?.worktree ?? process.cwd());
  return isHere ? "" : `${basename(dirname(own))} `;
}
