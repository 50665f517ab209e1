import {
  ackMessage,
  addMessage,
  listMessages,
  reopenMessage,
  replyToMessage,
  resolveMessage,
} from "../commands/messages/messages";
import type { Message } from "../db/schema/messages";
import { messageList } from "../output/messages";
import { oneLine, plural } from "../output/text";
import { command, group, simpleCommand } from "./command";
import { printList } from "./long-list";

export const message = group("Post, read and clear coordination messages", {
  add: simpleCommand(addMessage, {
    examples: [
      'pigeon message add "@claude I am editing the README" --by codex',
      'pigeon message add "Please review the notes" --by codex --to claude,andrew',
    ],
    positional: ["body"],
    lines: ({ message }) => [posted(message)],
  }),
  reply: simpleCommand(replyToMessage, {
    examples: ['pigeon message reply 3 "Reviewed" --by claude'],
    positional: ["id", "body"],
    lines: ({ message }) => [posted(message)],
  }),
  list: command({
    summary: listMessages.summary,
    fields: listMessages.input,
    examples: [
      "pigeon message list",
      "pigeon message list --by claude --unread",
      "pigeon message list --all --limit 20",
    ],
    run: ({ args, session, json }) =>
      printList({
        session,
        json,
        listing: listMessages,
        input: args,
        view: {
          lines: ({ items, isFirst }, screen) => [
            ...(isFirst ? [] : [""]),
            ...messageList(items, session.settings().by.value, screen),
          ],
        },
      }),
  }),
  ack: simpleCommand(ackMessage, {
    examples: ["pigeon message ack 3 --by claude", "pigeon message ack --all --by claude"],
    positional: ["id"],
    lines: (data) => [
      `Acknowledged ${"message" in data ? `message #${data.message.id}` : plural(data.messages.length, "message")}`,
    ],
  }),
  resolve: simpleCommand(resolveMessage, {
    examples: ["pigeon message resolve 3"],
    positional: ["id"],
    lines: ({ message }) => [`Resolved message #${message.id}`],
  }),
  reopen: simpleCommand(reopenMessage, {
    examples: ["pigeon message reopen 3"],
    positional: ["id"],
    lines: ({ message }) => [`Reopened message #${message.id}`],
  }),
});

function posted({ id, mentions }: Message): string {
  return oneLine(`Posted message #${id}${mentions.length > 0 ? ` to ${mentions.join(", ")}` : ""}`);
}
