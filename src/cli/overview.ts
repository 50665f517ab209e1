import { listTasks, queueStatus, type TaskList } from "../commands/overview";
import { hasBytes } from "../config/files";
import { CONFIG_KEYS } from "../config/keys";
import { placeOf, remoteOf, type Settings } from "../config/settings";
import { optional } from "../input/fields";
import { factLines } from "../output/facts";
import type { Screen } from "../output/screen";
import { countLines, type ListLayout, taskList } from "../output/tasks";
import { oneLine } from "../output/text";
import { command, type Report } from "./command";

export const layoutFields = {
  columns: optional(CONFIG_KEYS.columns.type, "Columns to show; `pigeon columns` lists them"),
  output: optional(CONFIG_KEYS.output.type, "A grid (table), a readable list (normal), or whichever suits"),
};

export const status = command({
  summary: queueStatus.summary,
  examples: ["pigeon status", "pigeon status --by codex --json"],
  fields: queueStatus.input,
  async run({ args, session }): Promise<Report> {
    const remote = remoteOf(await session.settings());
    const data = { ...(await session.call(queueStatus, args)), remote };
    const remark = remote ? `at ${remote}` : hasBytes(data.db) ? undefined : "not created yet";
    const lines = (screen: Screen): string[] => [
      ...factLines([["Queue", data.db, remark]], screen),
      ...countLines(data, screen),
    ];
    return { data, lines };
  },
});

export const list = command({
  summary: listTasks.summary,
  examples: [
    "pigeon list",
    "pigeon list --status pending,blocked --label docs --limit 10",
    "pigeon list --all --columns id,uid,status,title --output table",
  ],
  fields: { ...listTasks.input, ...layoutFields },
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
