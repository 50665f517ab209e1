import { existsSync, statSync } from "node:fs";
import { countTasks } from "../../commands/queue/status";
import { conflictCopies, projectQueues } from "../../config/other-queues";
import { expandPath } from "../../config/settings";
import { withCopyOf } from "../../db/copy";
import { countRows } from "../../db/queries";
import { messages } from "../../db/schema/messages";
import { tasks } from "../../db/schema/tasks";
import { invalid, toFailure } from "../../errors";
import { required } from "../../input/fields";
import { path } from "../../input/values";
import { unique } from "../../lib/collections";
import { canonical, isSameFile } from "../../lib/file-system";
import { ACTIVE_STATUSES, type Counts } from "../../model";
import { oneLine, plural } from "../../output/text";
import { readBundle } from "../../transfer/bundle";
import { command, group, type Report } from "../command";
import { isDatabase } from "../input-file";
import { apply, localQueue, mergeFrom } from "./merge";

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
      if (isSameFile(source, session.settings().db.value))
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
    const paths = unique([active, ...conflictCopies(active), ...projectQueues(process.cwd())]);
    const queues = paths.map(
      (place): Listed => ({ path: place, active: place === active, ...contentOf(place) }),
    );
    const describe = ({ tasks = 0, counts, messages = 0, error }: Listed): string =>
      error ??
      `${plural(tasks, "task")} (${ACTIVE_STATUSES.reduce((sum, status) => sum + (counts?.[status] ?? 0), 0)} active), ${plural(messages, "message")}`;
    const lines = queues.flatMap((queue) => [
      `${queue.active ? "*" : " "} ${queue.path}${queue.active ? " (active)" : ""}`,
      `    ${describe(queue)}`,
    ]);
    return { data: { queues }, lines: () => lines.map(oneLine) };
  },
});

export const db = group("Find and merge queue files", { list: listQueues, merge: mergeQueue });

function contentOf(queue: string): Omit<Listed, "path" | "active"> {
  if (!existsSync(queue)) return { error: "not created yet" };
  try {
    return withCopyOf(queue, ({ db }) => ({
      counts: countTasks({ db }),
      tasks: countRows(db, tasks),
      messages: countRows(db, messages),
    }));
  } catch (error) {
    return { error: toFailure(error).message };
  }
}
