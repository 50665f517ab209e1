import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { acknowledging, posting, reopening, resolving } from "../../client/writes";
import type { Message } from "../../db/schema/messages";
import { isUnread } from "../../model";
import { useBoard } from "./board";
import { Button, Dialog, Field, Form } from "./forms";
import { Age, Markdown, TaskLink } from "./text";
import { usePages } from "./use-query";

export function Messages(): VNode {
  const { name, send } = useBoard();
  const [unread, setUnread] = useState(false);
  const { data, more } = usePages("listMessages", { by: name ?? undefined, unread });
  return (
    <>
      <Form draft="message" submit="Send" onSubmit={(values) => send(posting(), values)}>
        <Field label="New message; @name mentions" name="body" rows={2} required />
      </Form>
      {name && (
        <label class="inline">
          <input type="checkbox" checked={unread} onChange={() => setUnread(!unread)} /> Only unread
        </label>
      )}
      {data?.messages.length === 0 && <p class="empty">No {unread ? "unread" : "open"} messages.</p>}
      <MessageList messages={data?.messages.toReversed() ?? []} />
      {more}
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
  const { name, attempt, show } = useBoard();
  const { id, taskId, replyTo, mentions, readBy, resolvedAt } = message;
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
      <div class="actions start">
        <Button onClick={() => show(<ReplyDialog message={message} />)}>Reply</Button>
        <Button onClick={() => attempt(resolvedAt ? reopening(message) : resolving(message))}>
          {resolvedAt ? "Reopen" : "Resolve"}
        </Button>
        {!resolvedAt && (!name || isUnread(message, name)) && (
          <Button onClick={() => attempt(acknowledging(message))}>Ack</Button>
        )}
      </div>
    </li>
  );
}

/** A dialog, since the message may leave its list while the reply is being typed. */
function ReplyDialog({ message }: { message: Message }): VNode {
  const { send } = useBoard();
  return (
    <Dialog
      title={`Message from ${message.by ?? "anonymous"}`}
      draft={`reply ${message.uid}`}
      submit="Send reply"
      onSubmit={(values) => send(posting(message), values)}
    >
      <div class="evidence">
        <Markdown text={message.body} />
      </div>
      <Field label={`Reply to #${message.id}`} name="body" rows={3} required />
    </Dialog>
  );
}
