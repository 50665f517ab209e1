import { existsSync } from "node:fs";
import { rebuildDerived } from "../../commands/queue/derived";
import { countTasks } from "../../commands/queue/status";
import { conflictCopies, projectQueues } from "../../config/other-queues";
import { listBackups } from "../../db/backups";
import { withCopyOf } from "../../db/copy";
import { cutOff } from "../../db/failures";
import { countRows } from "../../db/queries";
import { messages } from "../../db/schema/messages";
import { tasks } from "../../db/schema/tasks";
import { toFailure } from "../../errors";
import { required } from "../../input/fields";
import { path } from "../../input/values";
import { unique } from "../../lib/collections";
import { canonical, hasBytes } from "../../lib/file-system";
import { ACTIVE_STATUSES, type Counts } from "../../model";
import type { Screen } from "../../output/screen";
import { oneLine, pad, plural, section } from "../../output/text";
import { when } from "../../output/time";
import { command, group, type Report, simpleCommand } from "../command";
import { backup, restore } from "./backups";
import { apply, localQueue, mergeFrom, readQueue } from "./merge";

const mergeQueue = command({
  summary: "Merge another queue into this one, leaving it untouched",
  examples: [
    "pigeon db merge --from .worktrees/old/.pigeon/pigeon.db",
    "pigeon db merge --from old.db --apply",
  ],
  fields: { from: required(path, "The other queue's file"), apply },
  run: ({ args, session }): Promise<Report> =>
    mergeFrom(session, args.apply ?? false, () => readQueue(session, args.from)),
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
  summary: "List the queues in this project and its worktrees, and the backups",
  examples: ["pigeon db list"],
  fields: {},
  async run({ session }): Promise<Report> {
    const queue = await localQueue(session);
    queue.file.bringBack();
    const active = canonical(queue.place);
    const paths = unique([active, ...conflictCopies(active), ...projectQueues(process.cwd())]);
    const queues = paths.map(
      (place): Listed => ({
        path: place,
        active: place === active,
        ...contentOf(place, place === active && queue.file.hasStood()),
      }),
    );
    const describe = ({ tasks = 0, counts, messages = 0, error }: Listed): string =>
      error ??
      `${plural(tasks, "task")} (${ACTIVE_STATUSES.reduce((sum, status) => sum + (counts?.[status] ?? 0), 0)} active), ${plural(messages, "message")}`;
    const lines = queues.flatMap((queue) => [
      `${queue.active ? "*" : " "} ${queue.path}${queue.active ? " (active)" : ""}`,
      `    ${describe(queue)}`,
    ]);
    const backups = listBackups(queue.file.place);
    const backupLines = ({ now, style }: Screen): string[] =>
      section(
        "Backups, newest first",
        backups.map(({ createdAt, reason, path }) =>
          oneLine(`  ${pad(when(createdAt, now), 8)}  ${pad(reason, 8)}  ${path}`),
        ),
        style,
      );
    return { data: { queues, backups }, lines: (screen) => [...lines.map(oneLine), ...backupLines(screen)] };
  },
});

const rebuild = simpleCommand(rebuildDerived, {
  examples: ["pigeon db rebuild"],
  lines: ({ repaired }) => [
    `Rebuilt, correcting ${plural(repaired.counts.length, "count")} and the readiness of ${plural(repaired.tasks.length, "task")}.`,
  ],
});

export const db = group("Find, merge, back up and restore queue files", {
  list: listQueues,
  merge: mergeQueue,
  backup,
  restore,
  rebuild,
});

function contentOf(queue: string, hasStood: boolean): Omit<Listed, "path" | "active"> {
  if (!existsSync(queue)) return { error: "not created yet" };
  if (hasStood && !hasBytes(queue)) return { error: cutOff(queue).message };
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
