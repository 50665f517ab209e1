import type { ComponentChildren, VNode } from "preact";
import { when } from "../../output/time";

/** Stored text, as text. Only http(s) addresses become links. */
export function Prose({ text }: { text: string }): VNode {
  const parts = text.split(/(\bhttps?:\/\/[^\s<>"]*[^\s<>".,;:!?)\]])/i);
  const link = (url: string): VNode => (
    <a href={url} target="_blank" rel="noopener noreferrer">
      {url}
    </a>
  );
  return <p class="prose">{parts.map((part, index) => (index % 2 ? link(part) : part))}</p>;
}

export function Age({ at }: { at: string }): VNode {
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {when(at, Date.now())}
    </time>
  );
}

/** A headed list, or nothing if it has no items. */
export function Listing(props: {
  heading: string;
  items: readonly ComponentChildren[];
  numbered?: boolean;
}): VNode | null {
  const List = props.numbered ? "ol" : "ul";
  if (props.items.length === 0) return null;
  return (
    <section class="listing">
      <h3>{props.heading}</h3>
      <List>
        {props.items.map((item, index) => (
          <li key={index}>{typeof item === "string" ? <Prose text={item} /> : item}</li>
        ))}
      </List>
    </section>
  );
}
