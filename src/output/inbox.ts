import type { Inbox } from "../commands/inbox/inbox";
import type { Actionable } from "../commands/operation";
import { clip } from "../lib/clip";
import type { Task } from "../model";
import { cellText } from "./cells";
import { messageBlock } from "./messages";
import { progressOf } from "./remarks";
import type { Screen } from "./screen";
import { hang, oneLine, printable, section, widthOf, wrap } from "./text";

const TEXT = 300;

export function inboxLines({ review, blocked, assigned, messages, more }: Inbox, screen: Screen): string[] {
  const { style } = screen;
  const beneath = (text: string | null): string[] =>
    hang("  ", text ? wrap(clip(oneLine(text), TEXT), screen.width - 2) : []);
  const toRun = (command: string): string => `  ${style.cyan(printable(command))}`;
  const entry = (task: Actionable<Task>, remark: string, ...otherCommands: string[]): string[] => {
    const id = `${style.bold(`#${task.id}`)}  `;
    return [
      ...hang(
        id,
        wrap(oneLine(remark ? `${task.title} (${remark})` : task.title), screen.width - widthOf(id)),
      ),
      ...beneath(task.note),
      ...[task.command, ...otherCommands].map(toRun),
    ];
  };
  const sections = {
    "To review": review.flatMap((task) =>
      entry(task, [`by ${task.claimedBy ?? "somebody"}`, ...progressOf(task)].join(", "), task.sendBack),
    ),
    Blocked: blocked.flatMap((task) => entry(task, blockedRemark(task))),
    "Meant for you": assigned.flatMap((task) => entry(task, cellText(task, "status", screen))),
    Messages: messages.flatMap((message) => [...messageBlock(message, null, screen), toRun(message.command)]),
  };
  const lines = Object.entries(sections).flatMap(([heading, body]) => section(heading, body, style));
  if (more) lines.push("", style.dim("There is more; raise --limit."));
  return lines.length > 0 ? lines.slice(1) : ["Nothing waits for you."];
}

function blockedRemark({ canGoOn, claimedBy, blockedBy }: Task): string {
  if (canGoOn) return `can go on: ${blockedBy} is done`;
  return [claimedBy && `${claimedBy}'s`, blockedBy && `blocked by ${blockedBy}`].filter(Boolean).join(", ");
}
