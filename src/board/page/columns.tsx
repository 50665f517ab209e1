import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Counts, MOVES, moveBetween, STATES, type Status, statusesInUse } from "../../model";
import type { Card } from "../state";
import type { Move } from "./app";
import { CardView } from "./card";

interface Props {
  cards: readonly Card[];
  counts: Counts;
  /** If not, a closed column's heading also counts the older tasks that it does not show. */
  filtered: boolean;
  flashes: ReadonlyMap<number, string>;
  /** The card that the keyboard is on. It gets the focus back whenever nothing else has it. */
  followed: { current: number | null };
  onMove: Move;
  onOpen: (id: number) => void;
}

const BATCH = 60;
const MOVE_KEYS = Object.fromEntries(
  Object.values(MOVES).flatMap(({ key, to }) => (key ? [[key, to] as const] : [])),
);
const STEPS: Record<string, [columns: number, rows: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** One set of handlers serves all the cards, so an unchanged card is never rendered again. */
export function Columns({ cards, counts, filtered, flashes, followed, onMove, onOpen }: Props): VNode {
  const [target, setTarget] = useState<Status | null>(null);
  const dragged = useRef<Card | undefined>(undefined);
  const statuses = statusesInUse(counts);
  const columns = statuses.map((status) => cards.filter((card) => card.status === status));
  const cardAt = (event: Event): Card | undefined => {
    const id = Number((event.target as Element).closest("[data-id]")?.getAttribute("data-id"));
    return cards.find((card) => card.id === id);
  };

  const endDrag = (): void => {
    dragged.current = undefined;
    setTarget(null);
  };

  // A card that changes column is a new element, so the focus has to follow it.
  useLayoutEffect(() => {
    if (document.activeElement === document.body) focusCard(followed.current);
  });

  const onKeyDown = (event: KeyboardEvent): void => {
    const card = cardAt(event);
    const step = STEPS[event.key];
    if (!card || event.ctrlKey || event.metaKey || event.altKey) return;
    const column = statuses.indexOf(card.status);
    // The only way out of a closed column is back to the first.
    const beside =
      step &&
      (MOVES.reopen.from.includes(card.status) && step[0] < 0 ? MOVES.reopen.to : statuses[column + step[0]]);
    const to = step && event.shiftKey ? beside : keyedTarget(card, event.key);
    if (to) onMove(card, to);
    else if (step)
      focusCard(neighbour(columns, column, columns[column]?.indexOf(card) ?? 0, step)?.id ?? null);
    else return;
    event.preventDefault();
  };

  return (
    <div class="columns">
      {statuses.map((status, index) => {
        const own = columns[index] ?? [];
        const total = filtered || STATES[status].active ? own.length : Math.max(counts[status], own.length);
        return (
          <section
            key={status}
            class={`column ${status}${target === status ? " target" : ""}`}
            style={{ "--tone": `var(--${status})` }}
            aria-label={status}
            onKeyDown={onKeyDown}
            onFocusIn={(event) => {
              followed.current = cardAt(event)?.id ?? null;
            }}
            onClick={(event) => {
              const card = cardAt(event);
              if (!card) return;
              followed.current = card.id;
              onOpen(card.id);
            }}
            onDragStart={(event) => {
              dragged.current = cardAt(event);
              event.dataTransfer?.setData("text/plain", `#${dragged.current?.id}`);
            }}
            onDragOver={(event) => {
              if (!dragged.current) return;
              event.preventDefault();
              setTarget(status);
            }}
            onDrop={(event) => {
              event.preventDefault();
              if (dragged.current) onMove(dragged.current, status);
              endDrag();
            }}
            onDragEnd={endDrag}
          >
            <h2>
              {status} <span class="count">{total.toLocaleString()}</span>
            </h2>
            <CardList cards={own} hidden={total - own.length} flashes={flashes} followed={followed} />
          </section>
        );
      })}
    </div>
  );
}

/** Renders as far as it has been scrolled, so that a thousand cards cost no more than a screenful. */
function CardList({
  cards,
  hidden,
  flashes,
  followed,
}: Pick<Props, "cards" | "flashes" | "followed"> & { hidden: number }): VNode {
  const [scrolled, setLength] = useState(BATCH);
  const length = Math.max(scrolled, cards.findIndex(({ id }) => id === followed.current) + 2);
  const onScroll = ({ currentTarget }: Event): void => {
    const { scrollTop, clientHeight, scrollHeight } = currentTarget as HTMLElement;
    if (length < cards.length && scrollTop + 3 * clientHeight > scrollHeight) setLength(2 * length);
  };
  return (
    <ul onScroll={onScroll}>
      {cards.slice(0, length).map((card) => (
        <CardView key={card.id} card={card} flash={flashes.get(card.id)} />
      ))}
      {hidden > 0 && <li class="rest">Filter to find the {hidden.toLocaleString()} older ones.</li>}
    </ul>
  );
}

/** The key that claims must not send a submitted task back, though both lead to the same column. */
function keyedTarget(card: Card, key: string): Status | undefined {
  const to = MOVE_KEYS[key];
  return to && MOVES[moveBetween(card.status, to)].key === key ? to : undefined;
}

/** Sideways, it passes over empty columns. */
function neighbour(
  columns: Card[][],
  column: number,
  row: number,
  [across, down]: [number, number],
): Card | undefined {
  const cards = columns[column + across];
  if (across === 0) return cards?.[row + down];
  return cards && (cards[row] ?? cards.at(-1) ?? neighbour(columns, column + across, row, [across, 0]));
}

function focusCard(id: number | null): void {
  document.querySelector<HTMLElement>(`[data-id="${id}"] button`)?.focus();
}
