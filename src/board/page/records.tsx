/** What has happened and what has been decided, newest first. */

import type { ComponentChildren, VNode } from "preact";
import type { Activity } from "../../db/schema/events";
import { clip } from "../../lib/clip";
import { describeActivity } from "../../output/activity";
import { Age, Markdown, TaskLink } from "./text";
import { usePages } from "./use-query";

const SHORT = 200;

export function Feed(): VNode {
  const { data, more } = usePages("listActivity", {});
  if (data?.events.length === 0) return <p class="empty">Every move appears here, with its reason.</p>;
  return (
    <>
      <ol class="entries">
        {data?.events.toReversed().map((entry) => {
          const summary = clip(describeActivity(entry), 120);
          return (
            <Entry key={entry.id} entry={{ ...entry, text: entry.text && clip(entry.text, SHORT) }}>
              {entry.taskId === null ? summary : <TaskLink id={entry.taskId}>{summary}</TaskLink>}
            </Entry>
          );
        })}
      </ol>
      {more}
    </>
  );
}

export function Decisions(): VNode {
  const { data, more } = usePages("listDecisions", {});
  if (data?.decisions.length === 0)
    return (
      <p class="empty">
        No decision stands. <code>pigeon decision add</code> records one.
      </p>
    );
  return (
    <>
      <ol class="entries">
        {data?.decisions.toReversed().map(({ id, by, taskId, text, createdAt }) => (
          <li key={id}>
            <p>
              <Age at={createdAt} /> <span class="id">{id}.</span> <b>{by}</b>{" "}
              {taskId !== null && <TaskLink id={taskId}>on task #{taskId}</TaskLink>}
            </p>
            <Markdown text={text} />
          </li>
        ))}
      </ol>
      {more}
    </>
  );
}

/** A long earlier value is folded away. */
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
      <Markdown text={entry.text} />
      {lines.map((line) =>
        line.length > SHORT ? (
          <details key={line} class="minor">
            <summary>{clip(line, 60)}</summary>
            <Markdown text={line} />
          </details>
        ) : (
          <p key={line} class="minor">
            {line}
          </p>
        ),
      )}
    </li>
  );
}
