import type { QueueStatus } from "../commands/queue/status";
import type { OutputMode } from "../config/keys";
import { type Column, fieldsWith, holdsOf } from "../input/task-fields";
import { unique } from "../lib/collections";
import { statusesInUse, type Task } from "../model";
import { cellText, paint, STATUS_TONES } from "./cells";
import type { Screen, Tone } from "./screen";
import { details, taskGrid, taskTable } from "./task-table";
import { flow, hang, oneLine, pad, widthOf, wrap } from "./text";

export interface ListLayout {
  columns: readonly Column[];
  output: OutputMode;
  /** Nobody chose these columns, so more may join them. */
  isDefault: boolean;
}

/** Below this width `auto` prefers the list, which cuts nothing. */
const NARROW = 60;
const PROSE = fieldsWith("column").filter((column) => holdsOf(column) === "prose");
/** They join the default columns where a listed task has one. */
const WHEN_USED: readonly Column[] = ["assignee", "parent"];
/** They need a line of their own, and so a list rather than a table. */
const WIDE: readonly Column[] = ["url", ...PROSE];

/** For a list in pages, `sample` has the tasks that decide the layout of them all. */
export function taskList(
  tasks: readonly Task[],
  layout: ListLayout,
  screen: Screen,
  { sample = tasks, isFirst = true }: { sample?: readonly Task[]; isFirst?: boolean } = {},
): string[] {
  const { output } = layout;
  const columns = columnsFor(sample, layout);
  const showsWide = WIDE.some((column) => columns.includes(column) && sample.some((task) => task[column]));
  if (output === "table" || (output === "auto" && screen.width >= NARROW && !showsWide)) {
    const grid = taskGrid(
      tasks,
      output === "table" ? columns : filledColumns(sample, columns),
      screen,
      sample,
    );
    if (output === "table" || grid.leftOut.length === 0)
      return taskTable(tasks, grid, screen).slice(isFirst ? 0 : 1);
  }
  const idWidth = String(sample.reduce((highest, task) => Math.max(highest, task.id), 0)).length + 1;
  return tasks.flatMap((task, index) => [
    ...(index > 0 || !isFirst ? [""] : []),
    ...taskBlock(task, columns, screen, idWidth),
  ]);
}

/** For each column that may be shown, the task with the longest value. */
export function widestTasks(tasks: readonly Task[], layout: ListLayout, screen: Screen): Task[] {
  const widest = columnsFor(tasks, layout).flatMap((column) => {
    const widths = tasks.map((task) => widthOf(cellText(task, column, screen)));
    return tasks[widths.indexOf(Math.max(...widths))] ?? [];
  });
  return unique(widest);
}

export function columnsFor(tasks: readonly Task[], { columns, isDefault }: ListLayout): readonly Column[] {
  if (!isDefault) return columns;
  const used = WHEN_USED.filter((column) => tasks.some((task) => task[column] !== null));
  return columns.toSpliced(columns.indexOf("claimedBy") + 1, 0, ...used);
}

/** The columns in which some task has a value. */
export function filledColumns(tasks: readonly Task[], columns: readonly Column[]): readonly Column[] {
  const filled = columns.filter((column) =>
    tasks.some((task) => task[column] !== null && String(task[column]) !== ""),
  );
  return filled.length > 0 ? filled : columns;
}

/** The title, then the short fields, the URL and the texts, all wrapped and nothing cut. */
export function taskBlock(task: Task, columns: readonly Column[], screen: Screen, idWidth = 0): string[] {
  const id = columns.includes("id") ? `${pad(screen.style.bold(`#${task.id}`), idWidth)}  ` : "";
  const width = screen.width - widthOf(id);
  const short = columns.filter((column) => column !== "id" && column !== "title" && !WIDE.includes(column));
  const lines = [
    ...(columns.includes("title") ? wrap(oneLine(task.title), width).map(screen.style.bold) : []),
    ...details(task, short, screen, width),
    ...(columns.includes("url") && task.url ? [paint(oneLine(task.url), task, "url", screen)] : []),
    ...proseLines(task, columns, width),
  ];
  return lines.length > 0 ? hang(id, lines) : [id.trimEnd()];
}

/** Where there are several texts, each after the first is named, so that they do not run together. */
export function proseLines(task: Task, columns: readonly Column[], width: number): string[] {
  const filled = PROSE.filter((column) => columns.includes(column) && task[column]);
  return filled.flatMap((column, index) => wrap(`${index > 0 ? `${column}: ` : ""}${task[column]}`, width));
}

export function countLines({ counts, stale, unread }: QueueStatus, screen: Screen): string[] {
  const piece = (count: number, what: string, tone: Tone): string =>
    screen.style[count > 0 ? tone : "dim"](`${count} ${what}`);
  const pieces = statusesInUse(counts).map((status) => piece(counts[status], status, STATUS_TONES[status]));
  if (stale > 0) pieces.push(piece(stale, "stale", "magenta"));
  if (unread !== null) pieces.push(piece(unread, "unread", "magenta"));
  return flow(pieces, screen.style.dim(" · "), screen.width);
}

/** A confirmation such as "Claimed #8  Fix the build". */
export function headline(verb: string, task: Task, screen: Screen): string[] {
  const prefix = `${screen.style[STATUS_TONES[task.status]](verb)} ${screen.style.bold(`#${task.id}`)}  `;
  return hang(prefix, wrap(oneLine(task.title), screen.width - widthOf(prefix)));
}
