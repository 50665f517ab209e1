import type { AddedPlan } from "../commands/plans/add";
import type { Skipped } from "../lib/skip-list";
import { CLOSED_STATUSES, idList, type Task } from "../model";
import { progressOf } from "./remarks";
import type { Screen } from "./screen";
import { bullets, oneLine, plural, section } from "./text";

const DEEPEST = 10;

export function addedPlanLines(
  { tasks, known, skipped }: AddedPlan,
  isPreview: boolean,
  screen: Screen,
): string[] {
  const closed = CLOSED_STATUSES.flatMap((status) => {
    const count = tasks.filter((task) => task.status === status).length;
    return count > 0 ? `${count} already ${status}` : [];
  });
  const range = tasks.length > 1 ? `#${tasks[0]?.id} to #${tasks.at(-1)?.id}` : `#${tasks[0]?.id}`;
  const summary = [
    `${isPreview ? "Would add" : "Added"} ${plural(tasks.length, "task")}`,
    ...(tasks.length > 0 ? [range, ...closed] : []),
    ...(known.length > 0 ? [`${known.length} here from an earlier run`] : []),
  ];
  return [
    ...(isPreview ? treeLines(tasks, screen) : []),
    summary.join(", "),
    ...skippedLines(skipped, screen),
  ];
}

export function skippedLines(skipped: readonly Skipped[], screen: Screen): string[] {
  return section(
    "Skipped",
    bullets(
      skipped.map(({ what, why }) => `${what}: ${why}`),
      "  ",
      screen.width,
    ),
    screen.style,
  );
}

function treeLines(tasks: readonly Task[], screen: Screen): string[] {
  const depths = new Map<number | null, number>();
  return tasks.flatMap((task) => {
    const above = depths.get(task.parent);
    const depth = above === undefined ? 0 : above + 1;
    depths.set(task.id, depth);
    const remarks = [
      task.status !== "pending" && task.status,
      task.parent !== null && above === undefined && `part of #${task.parent}`,
      task.after.length > 0 && `after ${idList(task.after)}`,
      ...progressOf(task),
      task.labels.length > 0 && `labels: ${task.labels.join(", ")}`,
      task.paths.length > 0 && `paths: ${task.paths.join(", ")}`,
    ].filter(Boolean);
    const text = oneLine(task.title + (remarks.length > 0 ? `  (${remarks.join("; ")})` : ""));
    return bullets(
      [text],
      `${"  ".repeat(Math.min(depth, DEEPEST))}${screen.style.bold(`#${task.id}`)} `,
      screen.width,
    );
  });
}
