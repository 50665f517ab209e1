import type { Message } from "../db/schema/messages";
import { isUnread } from "../model";
import type { Screen } from "./screen";
import { flow, hang, oneLine, pad, widthOf, wrap } from "./text";
import { when } from "./time";

export function messageList(messages: readonly Message[], reader: string | null, screen: Screen): string[] {
  if (messages.length === 0) return ["No messages."];
  const idWidth = String(messages.reduce((highest, message) => Math.max(highest, message.id), 0)).length + 1;
  return messages.flatMap((message, index) => [
    ...(index > 0 ? [""] : []),
    ...messageBlock(message, reader, screen, idWidth),
  ]);
}

export function messageBlock(message: Message, reader: string | null, screen: Screen, idWidth = 0): string[] {
  const { style } = screen;
  const id = `${pad(style.bold(`#${message.id}`), idWidth)}  `;
  const width = screen.width - widthOf(id);
  const facts = [
    ...wrap(correspondents(message), width).map(style.cyan),
    ...(isUnread(message, reader) ? [style.yellow("unread")] : []),
    ...[
      message.taskId === null ? "" : `on task #${message.taskId}`,
      message.replyTo === null ? "" : `reply to #${message.replyTo}`,
      when(message.createdAt, screen.now),
      message.readBy.length > 0 ? `read by ${message.readBy.join(", ")}` : "",
      message.resolvedAt ? "resolved" : "",
    ].flatMap((fact) => (fact ? wrap(fact, width).map(style.dim) : [])),
  ];
  return hang(id, [...flow(facts, style.dim(" · "), width), ...wrap(message.body, width)]);
}

export function correspondents(message: Message): string {
  const to = message.mentions.length > 0 ? ` → ${message.mentions.join(", ")}` : "";
  return oneLine(`${message.by ?? (message.notice === "unblocked" ? "pigeon" : "anonymous")}${to}`);
}
