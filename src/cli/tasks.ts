import { claimTask } from "../commands/claims";
import { blockTask, finishTask, type Moved, releaseTask, reopenTask } from "../commands/moves";
import type { Operation } from "../commands/operation";
import { addTask, updateTask } from "../commands/tasks";
import { invalid } from "../errors";
import { duration } from "../input/duration";
import { type Fields, type Input, optional, type Parsed } from "../input/fields";
import { toggle } from "../input/types";
import * as values from "../input/values";
import type { Task } from "../model";
import type { Screen } from "../output/screen";
import { headline } from "../output/tasks";
import { oneLine, plural, wrap } from "../output/text";
import { type Command, command, type Report } from "./command";
import type { Session } from "./session";

export const add = command({
  summary: "Add a pending task, or a file of them",
  examples: [
    'pigeon add "Fix the flaky login test"',
    'pigeon add "Ship 1.2" --url https://example.com/pr/7 --priority high --labels release,npm --after 3,4',
    "pigeon add --file plan.md --labels v2",
  ],
  fields: {
    ...addTask.input,
    title: optional(values.title, addTask.input.title.about),
    file: optional(values.path, "Add one task for each line or list item of this file; - for stdin"),
  },
  positional: ["title"],
  async run({ args: { title, file, ...details }, session }): Promise<Report> {
    if (file === undefined) {
      if (title === undefined)
        throw invalid("TITLE is missing.", 'Write `pigeon add "What needs doing"`, or use --file.');
      return moved(session, addTask, { ...details, title }, "Added");
    }
    if (title !== undefined) throw invalid("TITLE and --file cannot be combined.", "Use one of them.");
    const list = new TextDecoder().decode(await (await import("./input-file")).readInputFile(file));
    const data = await session.call((await import("../commands/bulk")).addTasks, { ...details, list });
    return { data, lines: () => [addedSummary(data.tasks)] };
  },
});

export const claim = command({
  summary: claimTask.summary,
  examples: [
    "pigeon claim --by codex",
    'pigeon claim 8 --by claude --intent "I know this parser"',
    "pigeon claim --label docs --order priority --wait --timeout 60000",
  ],
  fields: {
    ...claimTask.input,
    wait: optional(toggle, "Wait until a matching task is ready"),
    timeout: values.timeout,
  },
  positional: ["id"],
  async run({ args: { wait, timeout, ...choice }, session }): Promise<Report> {
    if (!wait) {
      if (timeout !== undefined) throw invalid("--timeout needs --wait.", "Add --wait, or drop --timeout.");
      return claimReport(await session.call(claimTask, choice));
    }
    const { claimWhenReady, giveBack } = await import("../routines/claim-when-ready");
    const data = await session.perform(claimWhenReady, { ...choice, timeout }, session.keepRunning().signal);
    return { ...claimReport(data), undelivered: async () => giveBack(await session.client(), data.task) };
  },
});

export const update = taskCommand(updateTask, "Updated", [
  'pigeon update 8 --note "root cause found" --priority urgent',
  'pigeon update 8 --url "" --after ""',
]);

export const block = taskCommand(blockTask, "Blocked", [
  'pigeon block 8 --note "needs a registry token" --blocked-by ops',
]);

export const release = command({
  summary: releaseTask.summary,
  examples: ['pigeon release 8 --by codex --intent "out of my depth"', "pigeon release --stale 30m"],
  fields: {
    ...releaseTask.input,
    id: optional(values.ref, releaseTask.input.id.about),
    stale: optional(duration, "Release every claim idle for this long, such as 30m"),
  },
  positional: ["id"],
  async run({ args: { id, stale, force, ...rest }, session }): Promise<Report> {
    if (id !== undefined && stale === undefined)
      return moved(session, releaseTask, { ...rest, id, force }, "Released");
    if (id !== undefined || stale === undefined)
      throw invalid("Give either a task id or --stale.", "See `pigeon release --help`.");
    const data = await session.call((await import("../commands/bulk")).releaseStale, { ...rest, stale });
    const lines = (screen: Screen): string[] =>
      data.tasks.length > 0
        ? data.tasks.flatMap((task) => headline("Released", task, screen))
        : [`No claim has been idle for ${stale}.`];
    return { data, lines };
  },
});

export const done = taskCommand(finishTask, "Finished", [
  "pigeon done 8",
  'pigeon done 8 --by codex --note "merged"',
]);

export const reopen = taskCommand(reopenTask, "Reopened", ['pigeon reopen 8 --intent "the bug is back"']);

function taskCommand<F extends Fields>(
  operation: Operation<F, Moved>,
  verb: string,
  examples: string[],
): Command<F> {
  return {
    summary: operation.summary,
    examples,
    fields: operation.input,
    positional: ["id"],
    run: ({ args, session }): Promise<Report> => moved(session, operation, args, verb),
  };
}

async function moved<F extends Fields>(
  session: Session,
  operation: Operation<F, Moved>,
  input: Input<F> | Parsed<F>,
  verb: string,
): Promise<Report> {
  const data = await session.call(operation, input);
  if (data.overrode) await session.say(`Task ${data.task.id} was ${data.overrode}'s claim.`);
  const lines = (screen: Screen): string[] => [
    ...headline(data.alreadyDone ? "Already done:" : verb, data.task, screen),
    ...(data.freed ?? []).flatMap((task) => headline("Freed", task, screen)),
  ];
  return { data, lines };
}

/** The worker gets the link and the note without a second call. */
function claimReport(data: Moved): Report {
  const { url, note } = data.task;
  const lines = (screen: Screen): string[] => [
    ...headline("Claimed", data.task, screen),
    ...(url ? [screen.style.blue(oneLine(url))] : []),
    ...(note ? wrap(note, screen.width) : []),
  ];
  return { data, lines };
}

function addedSummary(tasks: readonly Task[]): string {
  const finished = tasks.filter((task) => task.status === "done").length;
  const range = tasks.length > 1 ? `#${tasks[0]?.id} to #${tasks.at(-1)?.id}` : `#${tasks[0]?.id}`;
  return `Added ${plural(tasks.length, "task")}, ${range}${finished > 0 ? `, ${finished} already done` : ""}`;
}
