import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { InputOf } from "../../commands/table";
import { keysOf, recordFrom, unique } from "../../lib/collections";
import { PRIORITIES } from "../../model";
import type { Address } from "./address";
import { Button } from "./forms";
import { useQuery } from "./use-query";

/** They are those of `list`, and the queue reads them as it reads its flags. */
const TYPED = { label: "Label", claimedBy: "Owner", assignee: "For", parent: "Parent" };
const KEYS = ["text", "priority", "ready", ...keysOf(TYPED)];

export function inputOf(filters: Address): InputOf<"listColumns"> {
  return {
    ...recordFrom(KEYS, (key) => filters[key]?.trim() || undefined),
    ready: filters.ready ? true : undefined,
  };
}

export function FilterBar({
  filters,
  onChange,
}: {
  filters: Address;
  onChange: (changes: Address) => void;
}): VNode {
  const [focused, setFocused] = useState<string | null>(null);
  const labels = useQuery("listLabels", focused === "label" ? { limit: 500 } : null).data?.labels ?? [];
  const agents =
    useQuery("listAgents", focused === "claimedBy" || focused === "assignee" ? {} : null).data?.agents ?? [];
  const suggestions = unique([...labels.map(({ label }) => label), ...agents.map(({ name }) => name)]);
  const bound = (key: string): { value: string; onInput: (event: Event) => void } => ({
    value: filters[key] ?? "",
    onInput: ({ target }) => onChange({ [key]: (target as HTMLInputElement).value }),
  });
  return (
    <search class="filters">
      <input type="search" aria-label="Filter by text" placeholder="Filter by text  /" {...bound("text")} />
      {Object.entries(TYPED).map(([key, caption]) => (
        <input
          key={key}
          list="suggestions"
          size={key === "parent" ? 5 : 9}
          aria-label={caption}
          placeholder={caption}
          onFocus={() => setFocused(key)}
          onBlur={() => setFocused(null)}
          {...bound(key)}
        />
      ))}
      <datalist id="suggestions">
        {suggestions.map((value) => (
          <option key={value} value={value} />
        ))}
      </datalist>
      <select aria-label="Priority filter" {...bound("priority")}>
        <option value="">Any priority</option>
        {PRIORITIES.map((priority) => (
          <option key={priority}>{priority}</option>
        ))}
      </select>
      <label class="inline">
        <input
          type="checkbox"
          checked={Boolean(filters.ready)}
          onChange={({ currentTarget }) => onChange({ ready: currentTarget.checked ? "1" : "" })}
        />
        Ready
      </label>
      {KEYS.some((key) => filters[key]) && (
        <Button class="plain" onClick={() => onChange(recordFrom(KEYS, () => ""))}>
          Clear filters
        </Button>
      )}
    </search>
  );
}
