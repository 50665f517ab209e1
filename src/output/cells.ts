import { type Column, columnOf, holdsOf } from "../input/task-fields";
import { idList, isHeldUp, type Priority, type Status, type Task } from "../model";
import { progressOf, warningsOn } from "./remarks";
import type { Screen, Tone } from "./screen";
import { oneLine } from "./text";
import { when } from "./time";

export const STATUS_TONES: Record<Status, Tone> = {
  pending: "yellow",
  claimed: "cyan",
  blocked: "red",
  review: "blue",
  done: "green",
  cancelled: "dim",
};
const PRIORITY_TONES: Partial<Record<Priority, Tone>> = { low: "dim", high: "magenta", urgent: "red" };

/** One field as a printable line; empty when unset. */
export function cellText(task: Task, column: Column, screen: Screen): string {
  if (column === "id") return `#${task.id}`;
  if (column === "status") return statusText(task);
  const value = task[column];
  if (holdsOf(column) === "taskIds") return idList(value as number[]);
  if (column === "paths") return oneLine(task.paths.join(", "));
  if (value === null) return "";
  if (holdsOf(column) === "taskId") return `#${value}`;
  return holdsOf(column) === "time" ? when(String(value), screen.now) : oneLine(String(value));
}

export function captioned(task: Task, column: Column, screen: Screen): string {
  const text = cellText(task, column, screen);
  const { caption } = columnOf(column);
  return text && caption ? `${caption} ${text}` : text;
}

export function paint(text: string, task: Task, column: Column, screen: Screen): string {
  const tone = toneOf(task, column);
  return tone && text ? screen.style[tone](text) : text;
}

function statusText(task: Task): string {
  const { status, waitingFor } = task;
  const waits = status === "pending" && waitingFor.length > 0 ? [`after ${idList(waitingFor, 2)}`] : [];
  const remarks = [...waits, ...warningsOn(task), ...progressOf(task)];
  return remarks.length > 0 ? `${status} (${remarks.join(", ")})` : status;
}

function toneOf(task: Task, column: Column): Tone | undefined {
  if (column === "status")
    return task.stale || task.gone
      ? "magenta"
      : task.status === "pending" && isHeldUp(task)
        ? "dim"
        : STATUS_TONES[task.status];
  if (column === "priority") return PRIORITY_TONES[task.priority];
  if (column === "id") return "bold";
  if (column === "url") return "blue";
  return column === "uid" || holdsOf(column) === "time" ? "dim" : undefined;
}
