import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { TaskDetail } from "../../commands/tasks/show";
import { MOVES, PLAN_LISTS, planItems, type Task } from "../../model";
import { changeLines, describeTaskActivity } from "../../output/activity";
import { PLAN_HEADINGS, progressOf } from "../../output/remarks";
import { type Call, call } from "./api";
import type { Move } from "./app";
import { Tags } from "./card";
import { Field, Form } from "./forms";
import { Entry } from "./sidebar";
import { Listing, Prose } from "./text";

interface Props {
  id: number;
  /** The detail is loaded again whenever this moves. */
  cursor: number;
  write: Call;
  onMove: Move;
  onOpen: (id: number | null) => void;
  onEdit: (task: Task) => void;
}

/** Unsent comments, by task, for when its detail is opened again. */
const drafts = new Map<number, string>();

export function Detail({ id, cursor, write, onMove, onOpen, onEdit }: Props): VNode {
  const [detail, setDetail] = useState<TaskDetail | null>(null);
  const panel = useRef<HTMLElement>(null);

  useEffect(() => {
    let current = true;
    // A failure is already on show in the page's banner.
    call("showTask", { id }).then(
      (loaded) => current && setDetail(loaded),
      () => {},
    );
    return () => {
      current = false;
    };
  }, [id, cursor]);

  useLayoutEffect(() => {
    const element = panel.current;
    element?.focus();
    return () => void drafts.set(id, element?.querySelector("textarea")?.value ?? drafts.get(id) ?? "");
  }, [id]);

  const related = (task: Task): VNode => (
    <button type="button" class="plain" onClick={() => onOpen(task.id)}>
      #{task.id} {task.title} ({task.status})
    </button>
  );
  const task = detail?.task;
  return (
    <aside class="detail" aria-label={`Task ${id}`} ref={panel} tabIndex={-1}>
      <header>
        <h2>
          <span class="id">#{id}</span> {task?.title}
        </h2>
        <button type="button" onClick={() => onOpen(null)}>
          Close
        </button>
      </header>
      {detail && task && (
        <>
          <Tags card={{ ...task, progress: progressOf(task) }} />
          <div class="actions">
            <span class="state" style={{ "--tone": `var(--${task.status})` }}>
              {task.status}
            </span>
            {Object.values(MOVES)
              .filter(({ from, to, key }) => key && from.includes(task.status) && to !== task.status)
              .map(({ to, label }) => (
                <button key={to} type="button" onClick={() => onMove(task, to)}>
                  {label}
                </button>
              ))}
            <button type="button" onClick={() => onEdit(task)}>
              Edit
            </button>
          </div>
          {task.url && <Prose text={task.url} />}
          {task.description && <Prose text={task.description} />}
          {task.description && task.note && <h3>Note</h3>}
          {task.note && <Prose text={task.note} />}
          {PLAN_LISTS.map((list) => (
            <Listing
              key={list}
              heading={PLAN_HEADINGS[list]}
              items={planItems(task.plan, list).map(({ text, done }) => (done ? `✓ ${text}` : text))}
              numbered
            />
          ))}
          <Listing heading="Part of" items={detail.partOf ? [related(detail.partOf)] : []} />
          <Listing heading="Children" items={detail.children.map(related)} />
          <Listing heading="Comes after" items={detail.prerequisites.map(related)} />
          <Listing heading="Needed by" items={detail.dependents.map(related)} />
          <Listing
            heading="Messages"
            items={detail.messages.flatMap(({ notice, by, body }) =>
              notice ? [] : `${by ?? "anonymous"}: ${body}`,
            )}
          />
          <Listing
            heading="Commits"
            items={detail.commits.map(
              ({ hash, subject, author }) => `${hash.slice(0, 7)} ${subject} (${author})`,
            )}
          />
          <h3>History and comments</h3>
          <ol class="entries">
            {detail.history.map((entry) => (
              <Entry key={entry.id} entry={entry} lines={changeLines(entry, String)}>
                {describeTaskActivity(entry)}
              </Entry>
            ))}
          </ol>
          <Form submit="Comment" onSubmit={({ text = "" }) => write("addComment", { id, text })}>
            <Field label="New comment" name="text" value={drafts.get(id)} rows={2} required />
          </Form>
        </>
      )}
    </aside>
  );
}
