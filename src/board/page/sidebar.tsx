import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Activity } from "../../db/schema/events";
import type { Handoff } from "../../db/schema/handoffs";
import type { Message } from "../../db/schema/messages";
import { type Failure, toFailure } from "../../errors";
import { clip } from "../../lib/clip";
import { HANDOFF_LISTS, isUnread } from "../../model";
import { describeActivity } from "../../output/activity";
import type { BoardState } from "../state";
import type { Call } from "./api";
import { Field, Form } from "./forms";
import { Age, Listing, Prose } from "./text";

interface Props {
  state: BoardState;
  name: string | null;
  write: Call;
  onOpen: (id: number) => void;
  onRefusal: (failure: Failure) => void;
}

export function Sidebar(props: Props): VNode {
  const { state, name, onOpen } = props;
  const [tab, setTab] = useState("Activity");
  const unread = state.messages.filter((message) => isUnread(message, name)).length;
  const panels = {
    Activity: <Feed entries={state.activity} onOpen={onOpen} />,
    Messages: <Messages {...props} />,
    Handoff: <LatestHandoff handoff={state.handoff} />,
  };
  return (
    <aside class="sidebar" aria-label="Activity, messages and handoff">
      <div role="tablist">
        {Object.keys(panels).map((title) => (
          <button
            key={title}
            type="button"
            role="tab"
            aria-selected={title === tab}
            onClick={() => setTab(title)}
          >
            {title} {title === "Messages" && unread > 0 && <span class="badge">{unread}</span>}
          </button>
        ))}
      </div>
      {/* Hidden rather than removed, so that a half-written message survives a look at another tab. */}
      {Object.entries(panels).map(([title, panel]) => (
        <div key={title} role="tabpanel" aria-label={title} hidden={title !== tab}>
          {panel}
        </div>
      ))}
    </aside>
  );
}

export function Entry({
  entry,
  lines = [],
  children,
}: {
  entry: Activity;
  lines?: string[];
  children: ComponentChildren;
}): VNode {
  return (
    <li>
      <p>
        <Age at={entry.at} /> <b>{entry.by}</b> {children}
      </p>
      {entry.intent && <p class="intent">{entry.intent}</p>}
      {entry.text && <Prose text={entry.text} />}
      {lines.map((line) => (
        <p key={line} class="prose minor">
          {line}
        </p>
      ))}
    </li>
  );
}

function Feed({ entries, onOpen }: { entries: Activity[]; onOpen: (id: number) => void }): VNode {
  if (entries.length === 0) return <p class="empty">Every move appears here, with its reason.</p>;
  return (
    <ol class="entries">
      {entries.map((entry) => {
        const { taskId } = entry;
        const summary = clip(describeActivity(entry), 120);
        return (
          <Entry key={entry.id} entry={{ ...entry, text: entry.text && clip(entry.text, 200) }}>
            {taskId === null ? (
              summary
            ) : (
              <a
                class="subject"
                href={location.hash}
                onClick={(event) => {
                  event.preventDefault();
                  onOpen(taskId);
                }}
              >
                {summary}
              </a>
            )}
          </Entry>
        );
      })}
    </ol>
  );
}

function Messages({ state, name, write, onRefusal }: Props): VNode {
  const [replyTo, setReplyTo] = useState<Message | null>(null);
  const send = async ({ body = "" }: Record<string, string>): Promise<void> => {
    await (replyTo ? write("replyToMessage", { id: replyTo.id, body }) : write("addMessage", { body }));
    setReplyTo(null);
  };
  const act = (operation: "ackMessage" | "resolveMessage", id: number): unknown =>
    write(operation, { id }).catch((error: unknown) => onRefusal(toFailure(error)));
  const reply = (message: Message): void => {
    setReplyTo(message);
    document.querySelector<HTMLElement>("textarea[name=body]")?.focus();
  };
  return (
    <>
      <Form submit="Send" onSubmit={send} onCancel={replyTo ? () => setReplyTo(null) : undefined}>
        <Field
          label={replyTo ? `Reply to #${replyTo.id}` : "New message; @name mentions"}
          name="body"
          rows={2}
          required
        />
      </Form>
      {state.messages.length === 0 && <p class="empty">No open messages.</p>}
      <ol class="entries">
        {state.messages.toReversed().map((message) => (
          <li key={message.id} class={isUnread(message, name) ? "unread" : undefined}>
            <p>
              <Age at={message.createdAt} /> <span class="id">#{message.id}</span>{" "}
              <b>{message.by ?? "anonymous"}</b>
              {message.mentions.length > 0 && ` → ${message.mentions.join(", ")}`}
              {message.taskId !== null && ` on task #${message.taskId}`}
              {message.replyTo !== null && ` · reply to #${message.replyTo}`}
            </p>
            <Prose text={message.body} />
            {message.readBy.length > 0 && <p class="minor">Read by {message.readBy.join(", ")}</p>}
            <div class="actions small">
              <button type="button" onClick={() => reply(message)}>
                Reply
              </button>
              {(!name || isUnread(message, name)) && (
                <button type="button" onClick={() => act("ackMessage", message.id)}>
                  Ack
                </button>
              )}
              <button type="button" onClick={() => act("resolveMessage", message.id)}>
                Resolve
              </button>
            </div>
          </li>
        ))}
      </ol>
    </>
  );
}

function LatestHandoff({ handoff }: { handoff: Handoff | null }): VNode {
  if (!handoff)
    return (
      <p class="empty">
        No handoff yet. An agent leaves one with <code>pigeon handoff save</code>.
      </p>
    );
  return (
    <>
      <p>
        <Age at={handoff.createdAt} /> Handoff {handoff.id}{" "}
        {handoff.by && (
          <>
            by <b>{handoff.by}</b>
          </>
        )}
      </p>
      <Prose text={handoff.summary} />
      {HANDOFF_LISTS.map(([key, heading]) => (
        <Listing key={key} heading={heading} items={handoff[key]} />
      ))}
    </>
  );
}
