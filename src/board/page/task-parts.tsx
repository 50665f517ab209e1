/** The parts of a task that its detail, the inbox and a review share. */

import type { VNode } from "preact";
import { ticking } from "../../client/writes";
import type { Commit } from "../../db/schema/commits";
import type { Activity } from "../../db/schema/events";
import { type PlanList, planItems, type Task } from "../../model";
import { latestComments } from "../../output/activity";
import { PLAN_HEADINGS, planProgress } from "../../output/remarks";
import { useBoard } from "./board";
import { Entry } from "./records";
import { Markdown, Section } from "./text";

export function Checklist({ task, list, isFixed }: { task: Task; list: PlanList; isFixed?: boolean }): VNode {
  const { attempt } = useBoard();
  const items = planItems(task.plan, list).map(({ text, done }, index) => {
    // The box changes only once the queue has agreed.
    const tick = (event: Event): void => {
      event.preventDefault();
      attempt(ticking(task, list, index + 1));
    };
    return (
      <div key={`${index} ${text}`} class="tickable">
        <input type="checkbox" aria-label={text} checked={done} disabled={isFixed} onClick={tick} />
        <Markdown text={text} />
      </div>
    );
  });
  return <Section heading={`${PLAN_HEADINGS[list]} ${planProgress(task.plan, list)}`} items={items} />;
}

export function LatestComments({ history }: { history: readonly Activity[] }): VNode {
  return (
    <ol class="entries">
      {latestComments(history).map((entry) => (
        <Entry key={entry.id} entry={entry}>
          commented
        </Entry>
      ))}
    </ol>
  );
}

export function Commits({ commits }: { commits: readonly Commit[] }): VNode {
  const items = commits.map(({ hash, subject, author }) => (
    <p key={hash}>
      <code>{hash.slice(0, 7)}</code> {subject} ({author})
    </p>
  ));
  return <Section heading="Commits" items={items} />;
}
