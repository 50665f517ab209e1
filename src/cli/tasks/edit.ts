import { addComment } from "../../commands/tasks/comment";
import { addTask, updateTask } from "../../commands/tasks/edit";
import { planCard } from "../../commands/tasks/plan";
import { invalid } from "../../errors";
import { optional, toggle } from "../../input/fields";
import * as values from "../../input/values";
import { firstOverlapLines } from "../../output/overlaps";
import { progressOf } from "../../output/remarks";
import { headline } from "../../output/tasks";
import { flow, oneLine, wrap } from "../../output/text";
import { command, type Report, simpleCommand } from "../command";
import { idsField, reportOnEach } from "./several";

export const add = command({
  summary: "Add a pending task, or a file of them",
  examples: [
    'pigeon add "Fix the flaky login test"',
    'pigeon add "Ship 1.2" --url https://example.com/pr/7 --priority high --labels release,npm --after 3,4',
    'pigeon add "Hash the tokens" --description "Use argon2id" --parent 2 --for codex',
    'pigeon add "Rotate the keys" --paths "src/auth,docs/*.md"',
    "pigeon add --file plan.md --labels v2 --dry-run",
  ],
  fields: {
    ...addTask.input,
    title: optional(values.title, addTask.input.title.about),
    file: optional(values.path, "Add the tasks of this Markdown plan, or one for each line; - for stdin", {
      role: "source",
    }),
    inOrder: optional(toggle, "With --file: each task comes after the one before it"),
    dryRun: optional(toggle, "With --file: only show what would be added"),
  },
  positional: ["title"],
  async run({ args: { title, file, inOrder, dryRun, ...details }, session }): Promise<Report> {
    if (file === undefined) {
      if (inOrder || dryRun)
        throw invalid("--in-order and --dry-run need --file.", "See `pigeon add --help`.");
      if (title === undefined)
        throw invalid("TITLE is missing.", 'Write `pigeon add "What needs doing"`, or use --file.');
      const data = await session.call(addTask, { ...details, title });
      return { data, lines: (screen) => headline("Added", data.task, screen) };
    }
    if (title !== undefined) throw invalid("TITLE and --file cannot be combined.", "Use one of them.");
    return (await import("../plans")).addPlan(session, { ...details, file, inOrder, dryRun });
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
      lines: ({ task, overlaps = [] }, screen) => [
        ...headline("Updated", task, screen),
        ...firstOverlapLines(task.id, overlaps, screen),
      ],
    }),
});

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
