import { eq } from "drizzle-orm";
import { type Message, messages } from "../../db/schema/messages";
import { invalid } from "../../errors";
import { optional, type Parsed, required, toggle } from "../../input/fields";
import * as values from "../../input/values";
import { unique } from "../../lib/collections";
import { isAgent } from "../../model";
import { findTaskRow } from "../find";
import { defineListing } from "../listing";
import { type Context, defineOperation } from "../operation";
import { offset } from "../paging";
import { matchingMessages, readerOf } from "./filters";
import { directOf, mentionsIn } from "./mentions";
import {
  changeMessage,
  findMessage,
  findMessageRow,
  post,
  reopenOne,
  resolveOne,
  selectMessages,
} from "./rows";

const messageId = required(values.ref, "The message's id or uid");
const draft = {
  body: required(values.body, "The text; @name mentions somebody, and @all everybody"),
  to: optional(values.names, "More names to mention, comma-separated"),
  by: values.by,
};

export const addMessage = defineOperation({
  name: "addMessage",
  summary: "Post a message",
  writes: true,
  policy: "message",
  input: { ...draft, task: optional(values.ref, "The task that it is about") },
  run({ input, ...context }): { message: Message } {
    const taskId = input.task === undefined ? null : findTaskRow({ ...context, id: input.task }).id;
    return { message: write({ ...context, ...input, taskId }) };
  },
});

export const replyToMessage = defineOperation({
  name: "replyToMessage",
  summary: "Answer a message, mentioning its author",
  writes: true,
  policy: "message",
  input: { id: messageId, ...draft },
  run({ input, ...context }): { message: Message } {
    const original = findMessage({ ...context, id: input.id });
    const author = original.by === input.by ? null : original.by;
    return {
      message: write({ ...context, ...input, author, replyTo: original.id, taskId: original.taskId }),
    };
  },
});

export const listMessages = defineListing({
  name: "listMessages",
  summary: "List open messages, oldest first",
  key: "messages",
  table: messages,
  fromNewest: true,
  select: selectMessages,
  input: {
    by: values.by,
    mentioned: optional(values.name, "Only those that mention this name"),
    unread: optional(toggle, "Only those you have not acknowledged"),
    all: optional(toggle, "Include resolved messages"),
    resolved: optional(toggle, "Only resolved messages"),
    limit: optional(values.count, "Only the newest this many"),
    offset,
  },
  choose: ({ input, caller }) => ({
    where: matchingMessages({ ...input, caller }),
    limit: input.limit,
    offset: input.offset,
  }),
});

export const ackMessage = defineOperation({
  name: "ackMessage",
  summary: "Mark a message as read by you",
  writes: true,
  input: {
    id: optional(values.ref, messageId.about),
    all: optional(toggle, "Every open message that you have not read"),
    by: values.by,
  },
  run({ input, ...context }): { message: Message } | { messages: Message[] } {
    const by = readerOf(input);
    if ((input.id !== undefined) === Boolean(input.all)) throw invalid("Give either a message id or --all.");
    const ack = (message: Message): Message => acknowledge({ ...context, message, by });
    if (input.id !== undefined) return { message: ack(findMessage({ ...context, id: input.id })) };
    return {
      messages: selectMessages({ ...context, where: matchingMessages({ ...context, by, unread: true }) }).map(
        ack,
      ),
    };
  },
});

export const resolveMessage = defineOperation({
  name: "resolveMessage",
  summary: "Take a message off everybody's board",
  writes: true,
  input: { id: messageId, by: values.by },
  run({ input, ...context }): { message: Message } {
    return {
      message: resolveOne({ ...context, message: findMessage({ ...context, id: input.id }), by: input.by }),
    };
  },
});

export const reopenMessage = defineOperation({
  name: "reopenMessage",
  summary: "Put a resolved message back on the board",
  writes: true,
  input: { id: messageId, by: values.by },
  run({ input: { id, by }, ...context }): { message: Message } {
    return { message: reopenOne({ ...context, message: findMessage({ ...context, id }), by }) };
  },
});

function write(
  options: Context &
    Parsed<typeof draft> &
    Partial<Pick<Message, "replyTo" | "taskId">> & { author?: string | null },
): Message {
  const { body, author = null, to = [] } = options;
  const named = mentionsIn(body);
  const mentions = unique([...named, ...(author ? [author] : []), ...to]);
  return post({ ...options, mentions, direct: directOf({ name: author, named: [...named, ...to] }) });
}

function acknowledge(options: Context & { message: Message; by: string }): Message {
  const { db, caller, message, by } = options;
  const session = caller.session?.id;
  const stored = session === undefined ? null : findMessageRow({ db, id: message.id }).sessions;
  if (session !== undefined) {
    const sessions = { ...stored, readIn: unique([...(stored?.readIn ?? []), session]) };
    db.update(messages).set({ sessions }).where(eq(messages.id, message.id)).run();
  }
  const patch: Partial<Message> = message.readBy.includes(by) ? {} : asRead(options);
  // It stays open for the session that it is meant for.
  if (stored?.to && stored.to !== session) delete patch.resolvedAt;
  return patch.readBy ? changeMessage({ ...options, kind: "acked", patch }) : message;
}

/**
 * A notice has done its job once everybody whom it mentions has read it, so it then leaves the board.
 * A block's stays, as the open question that keeps its task in their inboxes.
 */
function asRead({ message, by, now }: { message: Message; by: string; now: string }): Partial<Message> {
  const readBy = [...message.readBy, by].sort();
  const isDelivered =
    message.notice !== null &&
    message.notice !== "blocked" &&
    message.mentions.every((name) => readBy.includes(name) && (name === message.direct || !isAgent(name)));
  return { readBy, ...(isDelivered && { resolvedAt: message.resolvedAt ?? now }) };
}
