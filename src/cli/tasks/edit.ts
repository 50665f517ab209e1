import { addComment } from "../../commands/tasks/comment";
import { addTask, updateTask } from "../../commands/tasks/edit";
import { planCard } from "../../commands/tasks/plan";
import { invalid } from "../../errors";
import { optional } from "../../input/fields";
import * as values from "../../input/values";
import type { Task } from "../../model";
import { progressOf } from "../../output/remarks";
import { headline } from "../../output/tasks";
import { flow, oneLine, plural, wrap } from "../../output/text";
import { command, type Report, simpleCommand } from "../command";
import { idsField, reportOnEach } from "./several";

export const add = command({
  summary: "Add a pending task, or a file of them",
  examples: [
    'pigeon add "Fix the flaky login test"',
    'pigeon add "Ship 1.2" --url https://example.com/pr/7 --priority high --labels release,npm --after 3,4',
    'pigeon add "Hash the tokens" --description "Use argon2id" --parent 2 --for codex',
    "pigeon add --file plan.md --labels v2",
  ],
  fields: {
    ...addTask.input,
    title: optional(values.title, addTask.input.title.about),
    file: optional(values.path, "Add one task for each line or list item of this file; - for stdin", {
      role: "source",
    }),
  },
  positional: ["title"],
  async run({ args: { title, file, ...details }, session }): Promise<Report> {
    if (file === undefined) {
      if (title === undefined)
        throw invalid("TITLE is missing.", 'Write `pigeon add "What needs doing"`, or use --file.');
      const data = await session.call(addTask, { ...details, title });
      return { data, lines: (screen) => headline("Added", data.task, screen) };
    }
    if (title !== undefined) throw invalid("TITLE and --file cannot be combined.", "Use one of them.");
    const list = new TextDecoder().decode(await (await import("../input-file")).readInputFile(file));
    const data = await session.call((await import("../../commands/tasks/bulk")).addTasks, {
      ...details,
      list,
    });
    return { data, lines: () => [addedSummary(data.tasks)] };
  },
});

export const update = command({
  summary: updateTask.summary,
  examples: [
    'pigeon update 8 --note "root cause found" --priority urgent',
    'pigeon update 8 --url "" --after ""',
    "pigeon update 8 --add-label ci --remove-after 3",
    "pigeon update 8 9 10 --for codex",
  ],
  fields: { ...updateTask.input, id: idsField },
  positional: ["id"],
  run: ({ args, session }) =>
    reportOnEach({
      session,
      operation: updateTask,
      args,
      lines: ({ task }, screen) => headline("Updated", task, screen),
    }),
});

function addedSummary(tasks: readonly Task[]): string {
  const finished = tasks.filter((task) => task.status === "done").length;
  const range = tasks.length > 1 ? `#${tasks[0]?.id} to #${tasks.at(-1)?.id}` : `#${tasks[0]?.id}`;
  return `Added ${plural(tasks.length, "task")}, ${range}${finished > 0 ? `, ${finished} already done` : ""}`;
}

export const comment = simpleCommand(addComment, {
  examples: ['pigeon comment 8 "Reproduced on Linux only" --by codex'],
  positional: ["id", "text"],
  lines: ({ task, told }, screen) => [
    ...headline("Commented on", task, screen),
    ...(told ? wrap(oneLine(`Told ${told.join(", ")}`), screen.width) : []),
  ],
});

export const plan = simpleCommand(planCard, {
  examples: [
    'pigeon plan 8 --step "Reproduce it" --step "Fix the parser" --accept "CI passes twice"',
    'pigeon plan 8 --check 1 --add-step "Update the docs"',
    "pigeon plan 8 --check-accept 1",
  ],
  positional: ["id"],
  lines: ({ task }, screen) => [
    ...headline("Planned", task, screen),
    ...flow(progressOf(task), ", ", screen.width),
  ],
});
