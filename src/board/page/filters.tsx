import type { VNode } from "preact";
import type { BoardFilters, Card } from "../state";

export interface Filters {
  text: string;
  label: string;
  owner: string;
}

export const NO_FILTERS: Filters = { text: "", label: "", owner: "" };

export function toBoardFilters({ text, label, owner }: Filters): BoardFilters {
  return { text: text.trim() || undefined, label: label || undefined, claimedBy: owner || undefined };
}

/** `found` holds the cards that match on text which the page does not have. */
export function matches(card: Card, { text, label, owner }: Filters, found: readonly number[]): boolean {
  if (owner && card.claimedBy !== owner) return false;
  if (label && !card.labels.some((name) => name.toLowerCase() === label)) return false;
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
  const select = (caption: string, key: "label" | "owner", values: string[]): VNode => (
    <label class="inline">
      {caption}
      <select value={filters[key]} onChange={(event) => set(key, event.currentTarget.value)}>
        <option value="">Any</option>
        {[...new Set([...values, filters[key]])]
          .filter(Boolean)
          .sort()
          .map((value) => (
            <option key={value}>{value}</option>
          ))}
      </select>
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
      {select(
        "Label",
        "label",
        cards.flatMap((card) => card.labels.map((label) => label.toLowerCase())),
      )}
      {select(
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
