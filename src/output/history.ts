import type { Activity } from "../db/schema/events";
import { clip } from "../lib/clip";
import { statesAll } from "../model";
import { changeLines, describeActivity, describeTaskActivity } from "./activity";
import type { Screen } from "./screen";
import { hang, oneLine, pad, widthOf, wrap } from "./text";
import { when } from "./time";

const LOG_TEXT = 160;

/** One task's history, with nothing cut. */
export function taskHistory(entries: readonly Activity[], screen: Screen): string[] {
  return timeline(entries, screen, (entry) => [
    `${entry.by ?? ""} ${describeTaskActivity(entry)}`,
    ...(entry.text ? [entry.text] : []),
    ...changeLines(entry, String),
  ]);
}

/** Activity across the queue: each entry names its subject, and long texts are cut. */
export function activityLog(entries: readonly Activity[], screen: Screen): string[] {
  const shorten = (text: string): string => clip(oneLine(text), LOG_TEXT);
  // A comment that reached somebody is followed by a notice of the same words.
  const repeats = new Set(
    entries.filter(
      ({ kind, text }, index) =>
        kind === "messaged" && entries[index - 1]?.kind === "commented" && entries[index - 1]?.text === text,
    ),
  );
  return timeline(entries, screen, (entry) => [
    `${entry.by ?? ""} ${describeActivity(entry)}`,
    ...(entry.text && !repeats.has(entry) ? [shorten(entry.text)] : []),
    ...(statesAll(entry.kind) || entry.taskId === null ? [] : changeLines(entry, shorten)),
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
    return hang(prefix, [...wrap(oneLine(head).trim(), width), ...hang("  ", beneath)]);
  });
}
