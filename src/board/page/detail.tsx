import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { TaskDetail } from "../../commands/tasks/show";
import { describeOverlap, MOVES, type MoveName, PLAN_LISTS, type Task } from "../../model";
import { changeLines, describeTaskActivity, withoutRepeats } from "../../output/activity";
import { useBoard } from "./board";
import { Tags } from "./card";
import { Button, Field, Form } from "./forms";
import { MessageList } from "./messages";
import { movesOf } from "./moves";
import { Entry } from "./records";
import { Checklist, Commits } from "./task-parts";
import { Markdown, More, Section, TaskLink } from "./text";
import { useLimit, useQuery } from "./use-query";

export function Detail({ id }: { id: string }): VNode {
  const { open } = useBoard();
  const [limit, showMore] = useLimit(50);
  const { data, problem } = useQuery("showTask", { id, limit });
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
      {problem && <p class="problem">{problem}</p>}
      {data && <Content detail={data} showMore={showMore} />}
    </aside>
  );
}

function Content({ detail, showMore }: { detail: TaskDetail; showMore: () => void }): VNode {
  const { name, write, edit } = useBoard();
  const { task } = detail;
  const related = ({ id, title, status }: Pick<Task, "id" | "title" | "status">): VNode => (
    <TaskLink id={id}>
      #{id} {title} ({status})
    </TaskLink>
  );
  const written = detail.messages.filter(({ notice }) => notice === null);
  return (
    <>
      <Tags card={task} />
      <div class={`actions start ${task.status}`}>
        <span class="state">{task.status}</span>
        <Button onClick={() => edit({ task })}>Edit</Button>
        <Button onClick={() => edit({ task, only: "assignee" })}>Assign</Button>
        <Button onClick={() => edit({ parent: task.id })}>Add child</Button>
      </div>
      <Moves task={task} moves={movesOf(task, name)} />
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
      <Section heading="Part of" items={detail.partOf ? [related(detail.partOf)] : []} />
      <Section heading="Children" items={detail.children.map(related)} />
      <Section heading="Comes after" items={detail.prerequisites.map(related)} />
      <Section heading="Needed by" items={detail.dependents.map(related)} />
      <Commits commits={detail.commits} />
      {written.length > 0 && <h3>Messages</h3>}
      <MessageList messages={written} />
      <h3>History and comments</h3>
      <More when={detail.more} onClick={showMore} />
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
        onSubmit={({ text = "" }) => write("addComment", { id: task.id, text }, task)}
      >
        <Field label="New comment" name="text" rows={2} required />
      </Form>
    </>
  );
}

export function Moves({
  task,
  moves,
  children,
}: {
  task: Task;
  moves: readonly MoveName[];
  children?: ComponentChildren;
}): VNode {
  const { move } = useBoard();
  return (
    <div class="actions start">
      {children}
      {moves.map((one) => (
        <Button key={one} onClick={() => move(task, one)}>
          {MOVES[one].label}
        </Button>
      ))}
    </div>
  );
}
