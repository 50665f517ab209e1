import type { Session } from "../../client/session";
import { listLabels } from "../../commands/tasks/labels";
import { listTasks, type TaskList } from "../../commands/tasks/list";
import { showTask } from "../../commands/tasks/show";
import { CONFIG_KEYS } from "../../config/keys";
import { placeOf } from "../../config/settings";
import { optional, type Parsed, readFields } from "../../input/fields";
import { labelLines } from "../../output/labels";
import type { Screen } from "../../output/screen";
import { taskDetail } from "../../output/task-detail";
import { taskList } from "../../output/tasks";
import { oneLine } from "../../output/text";
import { command, type Report, simpleCommand } from "../command";
import { idsField, reportOnEach } from "./several";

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
    "pigeon list --path src/auth/login.ts",
    "pigeon list --all --columns id,uid,status,title --output table",
  ],
  fields: listFields,
  run: ({ args, session }) => listReport(session, args),
});

export async function listReport(
  session: Session,
  args: Parsed<typeof listFields>,
): Promise<Report & { data: TaskList }> {
  const data = await session.call(listTasks, readFields(listTasks.input, args));
  const settings = session.settings();
  const lines = (screen: Screen): string[] => {
    if (data.tasks.length === 0) return [`No matching tasks in ${oneLine(placeOf(settings))}`];
    const rows = taskList(
      data.tasks,
      {
        columns: settings.columns.value,
        output: settings.output.value,
        isDefault: settings.columns.source === "default",
      },
      screen,
    );
    return data.more && screen.now !== null
      ? [...rows, screen.style.dim("More follow; raise --limit.")]
      : rows;
  };
  return { data, lines };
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
