import type { TaskDetail } from "../commands/history";
import { COLUMNS } from "../config/keys";
import type { Activity, EventKind } from "../model";
import type { Screen } from "./screen";
import { taskBlock } from "./tasks";
import { hang, oneLine, pad, truncate, widthOf, wrap } from "./text";
import { when } from "./time";

const BRIEF_TEXT = 160;
const VERBS: Partial<Record<EventKind, string>> = { done: "finished", messaged: "posted", acked: "read" };

export function taskDetail({ task, history }: TaskDetail, screen: Screen): string[] {
  const columns = [...COLUMNS.filter((column) => column !== "uid"), "uid" as const];
  return [
    ...taskBlock(task, columns, screen),
    "",
    screen.style.bold("History"),
    ...timeline(history, screen, (entry) => [summary(entry), ...changeLines(entry, String)]),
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
    if (field === "status") return [];
    if (field === "claimedBy") return cleared && from !== entry.by ? [`was ${from}'s claim`] : [];
    if (field === "blockedBy" && cleared) return [];
    if (entry.kind === "added" && (cleared || to === "normal")) return [];
    if (cleared) return [`${field} cleared`];
    const before = field === "note" || String(from ?? "") === "" ? "" : `${show(String(from))} → `;
    return [`${field}: ${before}${show(String(to))}`];
  });
}
