import { listLabels } from "../../commands/tasks/labels";
import { listTasks } from "../../commands/tasks/list";
import { showTask } from "../../commands/tasks/show";
import { CONFIG_KEYS } from "../../config/keys";
import { placeOf, type Settings } from "../../config/settings";
import { optional, readFields } from "../../input/fields";
import { subset } from "../../lib/collections";
import type { Task } from "../../model";
import { labelLines } from "../../output/labels";
import { taskDetail } from "../../output/task-detail";
import { taskList, widestTasks } from "../../output/tasks";
import { oneLine } from "../../output/text";
import { command, simpleCommand } from "../command";
import { type ListView, printList } from "../long-list";
import { idsField, reportOnEach } from "./several";

export const layoutFields = {
  columns: optional(
    CONFIG_KEYS.columns.value,
    "Columns to show, or keys for --json; `pigeon columns` lists them",
  ),
  output: optional(CONFIG_KEYS.output.value, "A grid (table), a readable list (normal), or whichever suits"),
};

export const listFields = { ...listTasks.input, ...layoutFields };

export const list = command({
  summary: listTasks.summary,
  examples: [
    "pigeon list",
    "pigeon list --status pending,blocked --label docs --limit 10",
    "pigeon list --path src/auth/login.ts",
    "pigeon list --all --columns id,uid,status,title --output table",
  ],
  fields: listFields,
  run: ({ args, session, json }) =>
    printList({
      session,
      json,
      listing: listTasks,
      input: readFields(listTasks.input, args),
      view: taskView(session.settings()),
    }),
});

export function taskView(settings: Settings): ListView<Task> {
  const { columns, output } = settings;
  const layout = { columns: columns.value, output: output.value, isDefault: columns.source === "default" };
  return {
    // A script must get the same keys whatever its user has configured.
    toJson: columns.source === "flag" ? (task): object => subset(task, columns.value) : undefined,
    widest: (tasks, screen) => widestTasks(tasks, layout, screen),
    lines: ({ items, ...page }, screen) =>
      items.length > 0
        ? taskList(items, layout, screen, page)
        : [`No matching tasks in ${oneLine(placeOf(settings))}`],
  };
}

export const show = command({
  summary: showTask.summary,
  examples: ["pigeon show 8", "pigeon show 8 9 --json"],
  fields: { ...showTask.input, id: { ...idsField, about: "One or more ids or uids" } },
  positional: ["id"],
  run: ({ args, session }) =>
    reportOnEach({ session, operation: showTask, args, lines: taskDetail, between: ["", "---"] }),
});

export const labels = simpleCommand(listLabels, {
  examples: ["pigeon labels"],
  lines: (data, screen) => labelLines(data.labels, screen),
});
