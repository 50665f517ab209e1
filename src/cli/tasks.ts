import { blockTask, claimTask, finishTask, type Moved, releaseTask, reopenTask } from "../commands/moves";
import type { Operation } from "../commands/operation";
import { addTask, updateTask } from "../commands/tasks";
import type { Fields } from "../input/fields";
import type { Screen } from "../output/screen";
import { headline } from "../output/tasks";
import { oneLine, wrap } from "../output/text";
import { type Command, command, type Report } from "./command";

export const add = taskCommand(addTask, "Added", [
  'pigeon add "Fix the flaky login test"',
  'pigeon add "Ship 1.2" --url https://example.com/pr/7 --note "after review" --priority high --labels release,npm',
  'pigeon add -- "--dry-run"',
]);

export const claim = command({
  summary: claimTask.summary,
  examples: ["pigeon claim --by codex", 'pigeon claim 8 --by claude --intent "I know this parser"'],
  fields: claimTask.input,
  positional: ["id"],
  async run({ args, session }): Promise<Report> {
    const data = await session.call(claimTask, args);
    const { url, note } = data.task;
    const lines = (screen: Screen): string[] => [
      ...headline("Claimed", data.task, screen),
      ...(url ? [screen.style.blue(oneLine(url))] : []),
      ...(note ? wrap(note, screen.width) : []),
    ];
    return { data, lines };
  },
});

export const update = taskCommand(updateTask, "Updated", [
  'pigeon update 8 --note "root cause found" --priority urgent',
  'pigeon update 8 --url "" --labels ""',
]);

export const block = taskCommand(blockTask, "Blocked", [
  'pigeon block 8 --note "needs a registry token" --blocked-by ops',
]);

export const release = taskCommand(releaseTask, "Released", [
  "pigeon release 8",
  'pigeon release 8 --by codex --intent "out of my depth"',
]);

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
    positional: ["id" in operation.input ? "id" : "title"],
    async run({ args, session }): Promise<Report> {
      const data = await session.call(operation, args);
      if (data.overrode) await session.say(`Task ${data.task.id} was ${data.overrode}'s claim.`);
      return { data, lines: (screen) => headline(verb, data.task, screen) };
    },
  };
}
