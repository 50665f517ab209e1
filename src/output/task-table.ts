import { flagOf } from "../input/fields";
import { type Column, columnOf, EDIT_INPUTS } from "../input/task-fields";
import type { Task } from "../model";
import { captioned, cellText, paint } from "./cells";
import type { Screen } from "./screen";
import { flow, hang, truncate, widthOf, wrap } from "./text";

export interface Grid {
  header: string;
  rows: string[];
  /** The columns that did not fit. */
  leftOut: Column[];
}

interface GridColumn {
  name: Column;
  heading: string;
  cells: string[];
  width: number;
}

const GAP = "  ";
/** A pipe's reader pays for every space, so only a plain state is padded there. */
const PIPED_WIDTHS: Partial<Record<Column, number>> = {
  id: Number.POSITIVE_INFINITY,
  status: "pending".length,
};
const NEVER_MOVED: readonly Column[] = ["id", "status", "title"];

/** A row a task. Columns that cannot fit, the URL first, move to a line beneath their row. */
export function taskTable(tasks: readonly Task[], { header, rows, leftOut }: Grid, screen: Screen): string[] {
  if (leftOut.length === 0) return [header, ...rows];
  const beneath = (task: Task): string[] =>
    hang(GAP, details(task, leftOut, screen, screen.width - GAP.length));
  return [header, ...tasks.flatMap((task, index) => [rows[index] ?? "", ...beneath(task)])];
}

export function taskGrid(
  tasks: readonly Task[],
  columns: readonly Column[],
  screen: Screen,
  sample = tasks,
): Grid {
  const grid = columns.map((name) => measure(tasks, sample, name, screen));
  const moved = fit(grid, screen.width);
  const row = (textOf: (column: GridColumn) => string, task?: Task): string => {
    let line = "";
    for (const column of grid) {
      const text = isPiped(screen) ? textOf(column) || "-" : truncate(textOf(column), column.width);
      line +=
        (task ? paint(text, task, column.name, screen) : text) +
        " ".repeat(Math.max(0, column.width - widthOf(text))) +
        GAP;
    }
    return line.trimEnd();
  };
  return {
    header: screen.style.dim(row((column) => column.heading)),
    rows: tasks.map((task, index) => row((column) => column.cells[index] ?? "", task)),
    leftOut: columns.filter((name) => moved.includes(name)),
  };
}

/** Captioned fields, as many to a line as fit. */
export function details(task: Task, columns: readonly Column[], screen: Screen, width: number): string[] {
  const pieces = columns.flatMap((column) => {
    const text = captioned(task, column, screen);
    return text ? wrap(text, width).map((line) => paint(line, task, column, screen)) : [];
  });
  return flow(pieces, screen.style.dim(" · "), width);
}

function measure(tasks: readonly Task[], sample: readonly Task[], name: Column, screen: Screen): GridColumn {
  const heading = flagOf(EDIT_INPUTS, name).replace(/-at$/, "").replace("-", " ").toUpperCase();
  const cells = tasks.map((task) => cellText(task, name, screen));
  const most = isPiped(screen) ? (PIPED_WIDTHS[name] ?? 0) : Number.POSITIVE_INFINITY;
  const measured =
    most === 0 ? [] : sample === tasks ? cells : sample.map((task) => cellText(task, name, screen));
  const width = measured.reduce((widest, cell) => Math.max(widest, widthOf(cell)), heading.length);
  return { name, heading, cells, width: Math.min(width, most) };
}

/** Narrows `grid` in place to `width`, and returns the columns it had to take out. */
function fit(grid: GridColumn[], width: number): Column[] {
  const narrowest = (column: GridColumn): number =>
    Math.min(column.width, columnOf(column.name).minWidth ?? column.width);
  const total = (size: (column: GridColumn) => number): number =>
    grid.reduce((sum, column) => sum + size(column) + GAP.length, -GAP.length);
  const moved: Column[] = [];
  while (total(narrowest) > width && grid.length > 1) {
    const next =
      grid.find((column) => column.name === "url") ??
      grid.findLast((column) => !NEVER_MOVED.includes(column.name));
    if (!next) break;
    grid.splice(grid.indexOf(next), 1);
    moved.push(next.name);
  }
  const flexible = grid.filter((column) => columnOf(column.name).minWidth);
  for (const column of flexible) column.width = Math.min(column.width, width);
  for (let excess = total((column) => column.width) - width; excess > 0 && flexible.length > 0; excess--) {
    const slack = (column: GridColumn): number => column.width - narrowest(column);
    flexible.reduce((a, b) => (slack(b) > slack(a) ? b : a)).width--;
  }
  return moved;
}

function isPiped(screen: Screen): boolean {
  return screen.width === Number.POSITIVE_INFINITY;
}
