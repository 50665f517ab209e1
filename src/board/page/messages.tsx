import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Message } from "../../db/schema/messages";
import { isUnread } from "../../model";
import { type Outcome, useBoard } from "./board";
import { Button, Field, Form } from "./forms";
import { keptAs } from "./kept";
import { Age, Markdown, More, TaskLink } from "./text";
import { useLimit, useQuery } from "./use-query";

export function Messages(): VNode {
  const { name, write } = useBoard();
  const [limit, showMore] = useLimit(50);
  const [unread, setUnread] = useState(false);
  const { data } = useQuery("listMessages", { by: name ?? undefined, unread, limit });
  return (
    <>
      <Form draft="message" submit="Send" onSubmit={({ body = "" }) => write("addMessage", { body })}>
        <Field label="New message; @name mentions" name="body" rows={2} required />
      </Form>
      {name && (
        <label class="inline">
          <input type="checkbox" checked={unread} onChange={() => setUnread(!unread)} /> Only unread
        </label>
      )}
      {data?.messages.length === 0 && <p class="empty">No {unread ? "unread" : "open"} messages.</p>}
      <MessageList messages={data?.messages.toReversed() ?? []} />
      <More when={data?.more} onClick={showMore} />
    </>
  );
}

export function MessageList({ messages }: { messages: readonly Message[] }): VNode | null {
  if (messages.length === 0) return null;
  return (
    <ol class="entries">
      {messages.map((message) => (
        <MessageView key={message.id} message={message} />
      ))}
    </ol>
  );
}

function MessageView({ message }: { message: Message }): VNode {
  const { name, write, attempt } = useBoard();
  const { id, uid, taskId, replyTo, mentions, readBy, resolvedAt } = message;
  const draft = `reply ${uid}`;
  const [isReplying, setReplying] = useState(keptAs(draft) !== undefined);
  const reopen = async (): Promise<Outcome> => {
    await write("reopenMessage", { id });
    return { text: `Message #${id} is open again.` };
  };
  const resolve = async (): Promise<Outcome> => {
    await write("resolveMessage", { id });
    return { text: `Resolved message #${id}.`, offer: { label: "Undo", take: reopen } };
  };
  const close = (): void => setReplying(false);
  return (
    <li class={isUnread(message, name) && !resolvedAt ? "unread" : undefined}>
      <p>
        <Age at={message.createdAt} /> <span class="id">#{id}</span> <b>{message.by ?? "anonymous"}</b>
        {mentions.length > 0 && ` → ${mentions.join(", ")}`}
        {replyTo !== null && ` · reply to #${replyTo}`}{" "}
        {taskId !== null && <TaskLink id={taskId}>on task #{taskId}</TaskLink>}
      </p>
      <Markdown text={message.body} />
      {readBy.length > 0 && <p class="minor">Read by {readBy.join(", ")}</p>}
      {isReplying ? (
        <Form
          draft={draft}
          submit="Send reply"
          takesFocus={keptAs(draft) === undefined}
          onCancel={close}
          onSubmit={({ body = "" }) => write("replyToMessage", { id, body }).then(close)}
        >
          <Field label={`Reply to #${id}`} name="body" rows={2} required />
        </Form>
      ) : (
        <div class="actions start">
          <Button onClick={() => setReplying(true)}>Reply</Button>
          <Button onClick={() => attempt(resolvedAt ? reopen : resolve)}>
            {resolvedAt ? "Reopen" : "Resolve"}
          </Button>
          {!resolvedAt && (!name || isUnread(message, name)) && (
            <Button onClick={() => attempt(() => write("ackMessage", { id }).then(() => null))}>Ack</Button>
          )}
        </div>
      )}
    </li>
  );
}
