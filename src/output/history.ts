import type { TaskDetail } from "../commands/history";
import { COLUMNS } from "../config/keys";
import type { Activity, EventKind, Task } from "../model";
import type { Screen } from "./screen";
import { taskGrid } from "./task-table";
import { taskBlock } from "./tasks";
import { hang, oneLine, pad, truncate, widthOf, wrap } from "./text";
import { when } from "./time";

const BRIEF_TEXT = 160;
const VERBS: Partial<Record<EventKind, string>> = { done: "finished", messaged: "posted", acked: "read" };

export function taskDetail(
  { task, history, prerequisites, dependents }: TaskDetail,
  screen: Screen,
): string[] {
  const columns = [...COLUMNS.filter((column) => column !== "uid" && column !== "after"), "uid" as const];
  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? ["", screen.style.bold(heading), ...lines] : [];
  const related = (tasks: readonly Task[]): string[] =>
    taskGrid(tasks, ["id", "status", "title"], screen).rows;
  return [
    ...taskBlock(task, columns, screen),
    ...section("Comes after", related(prerequisites)),
    ...section("Needed by", related(dependents)),
    ...section(
      "History",
      timeline(history, screen, (entry) => [
        summary(entry),
        ...(entry.text ? [entry.text] : []),
        ...changeLines(entry, String),
      ]),
    ),
  ];
}

/** Activity across the queue: each entry names its task, and long texts are cut. */
export function activityLog(entries: readonly Activity[], screen: Screen): string[] {
  const shorten = (text: string): string => truncate(oneLine(text), BRIEF_TEXT);
  return timeline(entries, screen, (entry) => [
    summary(
      entry,
      entry.messageId === null ? `#${entry.taskId} ${entry.title}` : `message #${entry.messageId}`,
    ),
    ...(entry.text ? [shorten(entry.text)] : []),
    ...(entry.kind === "added" || entry.messageId !== null ? [] : changeLines(entry, shorten)),
  ]);
}

function timeline(
  entries: readonly Activity[],
  screen: Screen,
  describe: (entry: Activity) => string[],
): string[] {
  const timeWidth = entries.reduce((widest, entry) => Math.max(widest, when(entry.at, screen.now).length), 0);
  return entries.flatMap((entry) => {
    const prefix = `${screen.style.dim(pad(when(entry.at, screen.now), timeWidth))}  `;
    const width = screen.width - widthOf(prefix);
    const [head = "", ...rest] = describe(entry);
    const why = entry.intent ? wrap(`why: ${oneLine(entry.intent)}`, width - 2).map(screen.style.cyan) : [];
    const beneath = [...why, ...rest.flatMap((text) => wrap(text, width - 2))];
    return hang(prefix, [...wrap(oneLine(head), width), ...hang("  ", beneath)]);
  });
}

function summary(entry: Activity, subject = ""): string {
  return [entry.by, VERBS[entry.kind] ?? entry.kind, subject].filter(Boolean).join(" ");
}

/** What the verb does not already say. */
function changeLines(entry: Activity, show: (text: string) => string): string[] {
  return Object.entries(entry.changes).flatMap(([field, { from, to }]) => {
    const cleared = String(to ?? "") === "";
    if (field === "status" || field === "waitingFor") return [];
    if (field === "claimedBy") return cleared && from !== entry.by ? [`was ${from}'s claim`] : [];
    if (field === "blockedBy" && cleared) return [];
    if (entry.kind === "added" && field === "priority" && to === "normal") return [];
    if (cleared) return [`${field} cleared`];
    const before = field === "note" || String(from ?? "") === "" ? "" : `${show(String(from))} → `;
    return [`${field}: ${before}${show(String(to))}`];
  });
}
