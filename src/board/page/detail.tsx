import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { commenting } from "../../client/writes";
import type { TaskDetail } from "../../commands/tasks/show";
import { describeOverlap, PLAN_LISTS } from "../../model";
import { changeLines, describeTaskActivity, withoutRepeats } from "../../output/activity";
import { useBoard } from "./board";
import { Tags } from "./card";
import { Button, Field, Form, Problem } from "./forms";
import { MessageList } from "./messages";
import { MoveButtons } from "./moves";
import { Entry } from "./records";
import { TaskDialog } from "./task-dialog";
import { Checklist, Commits } from "./task-parts";
import { Markdown, Section, TaskLine, TaskLink } from "./text";
import { usePages } from "./use-query";

export function Detail({ id }: { id: string }): VNode {
  const { open } = useBoard();
  const { data, problem, more } = usePages("showTask", { id });
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    // Only a card that the keyboard opened, and that has not changed hands or column since, gets the focus back.
    const opener = document.querySelector<HTMLElement>(".card :focus-visible");
    panel.current?.focus();
    return () => opener?.focus();
  }, []);
  return (
    <aside class="detail" aria-label={`Task ${id}`} ref={panel} tabIndex={-1}>
      <header>
        <h2>
          <span class="id">#{id}</span> {data?.task.title}
        </h2>
        <Button onClick={() => open(null)}>Close</Button>
      </header>
      <Problem text={problem} />
      {data && <Content detail={data} more={more} />}
    </aside>
  );
}

function Content({ detail, more }: { detail: TaskDetail; more: VNode | null }): VNode {
  const { send, show } = useBoard();
  const { task } = detail;
  const related = {
    "Part of": detail.partOf ? [detail.partOf] : [],
    Children: detail.children,
    "Comes after": detail.prerequisites,
    "Needed by": detail.dependents,
  };
  const written = detail.messages.filter(({ notice }) => notice === null);
  return (
    <>
      <Tags card={task} />
      <div class={`actions start ${task.status}`}>
        <span class="state">{task.status}</span>
        <Button onClick={() => show(<TaskDialog task={task} />)}>Edit</Button>
        <Button onClick={() => show(<TaskDialog task={task} only="assignee" />)}>Assign</Button>
        <Button onClick={() => show(<TaskDialog parent={task.id} />)}>Add child</Button>
      </div>
      <MoveButtons task={task} />
      <Markdown text={task.url} />
      <Markdown text={task.description} />
      {task.description && task.note && <h3>Note</h3>}
      <Markdown text={task.note} />
      {PLAN_LISTS.map((list) => (
        <Checklist key={list} task={task} list={list} />
      ))}
      <Section
        heading="Paths"
        items={task.paths.length > 0 ? [<code key="paths">{task.paths.join(", ")}</code>] : []}
      />
      <Section
        heading="Overlaps"
        items={detail.overlaps.map((other) => (
          <TaskLink key={other.id} id={other.id}>
            {describeOverlap(other)}: {other.title}
          </TaskLink>
        ))}
      />
      {Object.entries(related).map(([heading, tasks]) => (
        <Section
          key={heading}
          heading={heading}
          items={tasks.map((other) => <TaskLine key={other.id} {...other} />)}
        />
      ))}
      <Commits commits={detail.commits} />
      {written.length > 0 && <h3>Messages</h3>}
      <MessageList messages={written} />
      <h3>History and comments</h3>
      {more}
      <ol class="entries">
        {withoutRepeats(detail.history, task).map((entry) => (
          <Entry key={entry.id} entry={entry} lines={changeLines(entry, String)}>
            {describeTaskActivity(entry)}
          </Entry>
        ))}
      </ol>
      <Form
        draft={`comment ${task.uid}`}
        submit="Comment"
        onSubmit={(values) => send(commenting(task), values)}
      >
        <Field label="New comment" name="text" rows={2} required />
      </Form>
    </>
  );
}
