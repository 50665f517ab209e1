import type { VNode } from "preact";
import { commenting, RECENT } from "../../client/writes";
import type { Inbox } from "../../commands/inbox/inbox";
import { clip } from "../../lib/clip";
import { type MoveName, noticesOf, type Task } from "../../model";
import { useBoard } from "./board";
import { Tags } from "./card";
import { Button, Dialog, Field } from "./forms";
import { MessageList } from "./messages";
import { MoveButtons } from "./moves";
import { LatestComments } from "./task-parts";
import { Markdown, TaskLink } from "./text";
import { useQuery } from "./use-query";
import { useRetry } from "./use-retry";

const NOTE_TEXT = 600;

export function InboxPanel({ inbox, more }: { inbox?: Inbox; more: VNode | null }): VNode | null {
  const { name, askName, show } = useBoard();
  if (!name)
    return (
      <p class="empty">
        Reviews, questions and mentions wait for you here.{" "}
        <Button class="plain" onClick={askName}>
          Give your name
        </Button>{" "}
        to see them.
      </p>
    );
  if (!inbox) return null;
  if (inbox.total === 0) return <p class="empty">Nothing waits for you.</p>;
  const isRepeat = noticesOf(inbox.blocked);
  const mentions = inbox.messages.filter((message) => !isRepeat(message));
  const entries = (heading: string, tasks: readonly Task[], offered: readonly MoveName[]): VNode | false =>
    tasks.length > 0 && (
      <section aria-label={heading}>
        <h3>{heading}</h3>
        <ol class="entries">
          {tasks.map((task) => (
            <li key={task.id}>
              <TaskLink id={task.id}>
                #{task.id} {task.title}
              </TaskLink>
              <Tags card={task} />
              <Markdown text={task.note && clip(task.note, NOTE_TEXT)} />
              {task.status !== "pending" && <CommentsOn id={task.id} />}
              <MoveButtons task={task} only={offered}>
                {task.status === "blocked" && (
                  <Button onClick={() => show(<AnswerDialog task={task} />)}>Answer</Button>
                )}
              </MoveButtons>
            </li>
          ))}
        </ol>
      </section>
    );
  return (
    <>
      {entries("To review", inbox.review, ["accept", "sendBack"])}
      {entries("Waiting for an answer", inbox.blocked, ["claim", "release"])}
      {entries("Meant for you", inbox.assigned, ["claim"])}
      {mentions.length > 0 && <h3>Mentions</h3>}
      <MessageList messages={mentions} />
      {more}
    </>
  );
}

function CommentsOn({ id }: { id: number }): VNode {
  return <LatestComments history={useQuery("showTask", { id, limit: RECENT }).data?.history ?? []} />;
}

function AnswerDialog({ task: opened }: { task: Task }): VNode {
  const [task, send] = useRetry(opened);
  return (
    <Dialog
      title={`Answer #${task.id} ${task.title}`}
      draft={`answer to ${task.uid}`}
      submit="Send answer"
      onSubmit={(values) => send(commenting(task), values)}
    >
      <div class="evidence">
        <Markdown text={task.note} />
      </div>
      <Field label="Your answer" name="text" rows={3} required />
    </Dialog>
  );
}
