import type { VNode } from "preact";
import type { BoardFilters, Card } from "../state";

export type Filters = Record<"text" | "label" | "owner", string>;

export const NO_FILTERS: Filters = { text: "", label: "", owner: "" };

export function toBoardFilters({ text, label, owner }: Filters): BoardFilters {
  return {
    text: text.trim() || undefined,
    label: plain(label) || undefined,
    claimedBy: plain(owner) || undefined,
  };
}

/** `found` holds the cards that match on text which the page does not have. */
export function matches(card: Card, { text, label, owner }: Filters, found: readonly number[]): boolean {
  if (owner && card.claimedBy !== plain(owner)) return false;
  if (label && !card.labels.some((name) => name.toLowerCase() === plain(label))) return false;
  if (!text) return true;
  const shown = `#${card.id} ${card.title} ${card.labels}`.toLowerCase();
  return (
    found.includes(card.id) ||
    text
      .toLowerCase()
      .split(/\s+/)
      .every((word) => shown.includes(word))
  );
}

export function FilterBar(props: {
  filters: Filters;
  cards: readonly Card[];
  onChange: (filters: Filters) => void;
}): VNode {
  const { filters, cards } = props;
  const set = (key: keyof Filters, value: string): void => {
    const next = { ...filters, [key]: value };
    props.onChange(Object.values(next).some(Boolean) ? next : NO_FILTERS);
  };
  // Any value can be typed, since the suggestions come only from the cards that the page has.
  const suggesting = (caption: string, key: "label" | "owner", values: string[]): VNode => (
    <label class="inline">
      {caption}
      <input
        list={key}
        size={10}
        placeholder="Any"
        value={filters[key]}
        onInput={(event) => set(key, event.currentTarget.value)}
      />
      <datalist id={key}>
        {[...new Set(values)].sort().map((value) => (
          <option key={value} value={value} />
        ))}
      </datalist>
    </label>
  );
  return (
    <search class="filters">
      <input
        type="search"
        aria-label="Filter by text"
        placeholder="Filter by text  /"
        value={filters.text}
        onInput={(event) => set("text", event.currentTarget.value)}
      />
      {suggesting(
        "Label",
        "label",
        cards.flatMap((card) => card.labels.map((label) => label.toLowerCase())),
      )}
      {suggesting(
        "Owner",
        "owner",
        cards.flatMap((card) => card.claimedBy ?? []),
      )}
      <p class="keys">
        On a card: <kbd>c</kbd> claim <kbd>b</kbd> block <kbd>d</kbd> done <kbd>r</kbd> release or reopen
      </p>
    </search>
  );
}

function plain(typed: string): string {
  return typed.trim().toLowerCase();
}
