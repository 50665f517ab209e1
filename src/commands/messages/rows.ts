import { eq } from "drizzle-orm";
import { type Db, narrow, type Selection } from "../../db/queries";
import { type Message, messages } from "../../db/schema/messages";
import { newUid } from "../../db/uid";
import type * as values from "../../input/values";
import { diff, recordEvent } from "../events/record";
import { finder } from "../find";
import type { Context } from "../operation";

export const findMessageRow = finder({ table: messages, noun: "message", listedBy: "message list --all" });

export function selectMessages(options: Selection & { db: Db }): Message[] {
  return narrow(options.db.select().from(messages).$dynamic(), options, messages.id).all().map(toMessage);
}

export function findMessage(options: { db: Db; id: values.Ref }): Message {
  return toMessage(findMessageRow(options));
}

export function post(
  options: Pick<Context, "db" | "now" | "caller"> & { toSession?: string } & Pick<
      Message,
      "body" | "mentions"
    > &
    Partial<Pick<Message, "by" | "direct" | "replyTo" | "taskId" | "notice">>,
): Message {
  const { db, now, body, by, mentions, direct, replyTo, taskId, notice } = options;
  const [from, to] = [options.caller.session?.id, options.toSession];
  const row = {
    sessions: (from ?? to) ? { from, to } : null,
    uid: newUid(),
    body,
    by,
    mentions,
    direct,
    replyTo,
    taskId,
    notice,
    readBy: [],
    announcedTo: [],
    createdAt: now,
  };
  const message = toMessage(db.insert(messages).values(row).returning().get());
  recordEvent({ db, now, kind: "messaged", author: { by }, messageId: message.id, taskId, text: body });
  return message;
}

export function changeMessage(
  options: Context & {
    message: Message;
    by?: string | null;
    kind: "acked" | "resolved" | "unresolved";
    patch: Partial<Message>;
  },
): Message {
  const { db, now, message, by, kind, patch } = options;
  db.update(messages).set(patch).where(eq(messages.id, message.id)).run();
  const changes = diff({ before: message, after: patch });
  recordEvent({ db, now, kind, author: { by }, messageId: message.id, changes });
  return { ...message, ...patch };
}

export function resolveOne(options: Context & { message: Message; by?: string | null }): Message {
  const { message, now } = options;
  return message.resolvedAt
    ? message
    : changeMessage({ ...options, kind: "resolved", patch: { resolvedAt: now } });
}

export function reopenOne(options: Context & { message: Message; by?: string | null }): Message {
  return options.message.resolvedAt
    ? changeMessage({ ...options, kind: "unresolved", patch: { resolvedAt: null } })
    : options.message;
}

function toMessage(row: typeof messages.$inferSelect): Message {
  const { announcedTo: _, sessions: __, ...message } = row;
  return message;
}
