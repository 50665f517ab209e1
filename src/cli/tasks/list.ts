import { listLabels } from "../../commands/tasks/labels";
import { listTasks, type TaskList } from "../../commands/tasks/list";
import { showTask } from "../../commands/tasks/show";
import { CONFIG_KEYS } from "../../config/keys";
import { placeOf, type Settings } from "../../config/settings";
import { optional } from "../../input/fields";
import { labelLines } from "../../output/labels";
import type { Screen } from "../../output/screen";
import { taskDetail } from "../../output/task-detail";
import { type ListLayout, taskList } from "../../output/tasks";
import { oneLine } from "../../output/text";
import { command, type Report, simpleCommand } from "../command";

export const layoutFields = {
  columns: optional(CONFIG_KEYS.columns.value, "Columns to show; `pigeon columns` lists them"),
  output: optional(CONFIG_KEYS.output.value, "A grid (table), a readable list (normal), or whichever suits"),
};

export const listFields = { ...listTasks.input, ...layoutFields };

export const list = command({
  summary: listTasks.summary,
  examples: [
    "pigeon list",
    "pigeon list --status pending,blocked --label docs --limit 10",
    "pigeon list --all --columns id,uid,status,title --output table",
  ],
  fields: listFields,
  async run({ args: { columns, output, ...filters }, session }): Promise<Report> {
    const data = await session.call(listTasks, filters);
    const settings = await session.settings();
    return { data, lines: (screen) => listLines(data, settings, screen) };
  },
});

function layoutOf(settings: Settings): ListLayout {
  return { columns: settings.columns.value, output: settings.output.value };
}

export function listLines(data: TaskList, settings: Settings, screen: Screen): string[] {
  if (data.tasks.length === 0) return [`No matching tasks in ${oneLine(placeOf(settings))}`];
  const lines = taskList(data.tasks, layoutOf(settings), screen);
  if (data.more && screen.now !== null) lines.push(screen.style.dim("More follow; raise --limit."));
  return lines;
}

export const show = simpleCommand(showTask, {
  examples: ["pigeon show 8", "pigeon show 8 --json"],
  positional: ["id"],
  lines: taskDetail,
});

export const labels = simpleCommand(listLabels, {
  examples: ["pigeon labels"],
  lines: (data, screen) => labelLines(data.labels, screen),
});
