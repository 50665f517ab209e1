import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Task } from "../../model";
import { when } from "../../output/time";
import { useBoard } from "./board";
import { Button } from "./forms";
import { toHtml } from "./markdown";

export function Markdown({ text }: { text: string | null }): VNode | null {
  const { open } = useBoard();
  const __html = useMemo(() => toHtml(text ?? ""), [text]);
  const onClick = ({ target }: Event): void => {
    const { task } = (target as HTMLElement).dataset;
    if (task) open(Number(task));
  };
  // biome-ignore lint/a11y: the clicks are those of the buttons inside
  return text ? <div class="markdown" onClick={onClick} dangerouslySetInnerHTML={{ __html }} /> : null;
}

export function TaskLink({ id, children }: { id: number; children: ComponentChildren }): VNode {
  const { open } = useBoard();
  return (
    <Button class="plain" onClick={() => open(id)}>
      {children}
    </Button>
  );
}

/** Such as "#3 Fix the cart (claimed)". */
export function TaskLine({ id, title, status }: Pick<Task, "id" | "title" | "status">): VNode {
  return (
    <TaskLink id={id}>
      #{id} {title} ({status})
    </TaskLink>
  );
}

export function Age({ at }: { at: string }): VNode {
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {when(at, Date.now())}
    </time>
  );
}

/** A headed list, or nothing if it has no items. */
export function Section({
  heading,
  items,
}: {
  heading: string;
  items: readonly ComponentChildren[];
}): VNode | null {
  if (items.length === 0) return null;
  return (
    <section class="listing">
      <h3>{heading}</h3>
      <ul>
        {items.map((item, index) => (
          <li key={index}>{typeof item === "string" ? <Markdown text={item} /> : item}</li>
        ))}
      </ul>
    </section>
  );
}
