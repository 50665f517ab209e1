import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { TaskColumn } from "../../commands/changes/columns";
import { type Counts, STATUSES, type Status, type Task } from "../../model";
import type { Address } from "./address";
import { useBoard } from "./board";
import { CardView } from "./card";
import { useCardKeys } from "./card-keys";
import { inputOf } from "./filters";
import { Button, Problem } from "./forms";
import { moveTo, startMove } from "./moves";
import { useQuery } from "./use-query";

/** One set of handlers serves all the cards, so an unchanged card is never rendered again. */
export function Columns({
  filters,
  flashes,
}: {
  filters: Address;
  flashes: ReadonlyMap<number, string>;
}): VNode | null {
  const board = useBoard();
  const [limits, setLimits] = useState<Partial<Counts>>({});
  const { data, problem } = useQuery("listColumns", { ...inputOf(filters), ...limits });
  const [target, setTarget] = useState<Status | null>(null);
  const dragged = useRef<Task | undefined>(undefined);
  const cardAt = (event: Event): Task | undefined => {
    const id = Number((event.target as Element).closest("[data-id]")?.getAttribute("data-id"));
    return data?.columns.flatMap(({ tasks }) => tasks).find((card) => card.id === id);
  };
  const onKeyDown = useCardKeys(data?.columns ?? [], cardAt);
  if (!data) return <Problem text={problem} />;

  const drop = (card: Task, to: Status): void => {
    const move = moveTo(card, to, board.name);
    if (move) startMove(board, card, move);
    else if (to !== card.status) board.tell(`#${card.id} cannot go from ${card.status} to ${to}.`);
  };
  const endDrag = (): void => {
    dragged.current = undefined;
    setTarget(null);
  };
  const column = ({ status, total, tasks }: TaskColumn): VNode => {
    const showMore = (): unknown =>
      tasks.length < total && setLimits({ ...limits, [status]: 2 * tasks.length });
    return (
      <section
        key={status}
        class={`column ${status}${target === status ? " target" : ""}`}
        aria-label={status}
        onKeyDown={onKeyDown}
        onClick={(event) => cardAt(event) && board.open(cardAt(event)?.id ?? null)}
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
          if (dragged.current) drop(dragged.current, status);
          endDrag();
        }}
        onDragEnd={endDrag}
      >
        <h2>
          {status} <span class="count">{total.toLocaleString()}</span>
        </h2>
        <ul
          onScroll={({ currentTarget: list }) =>
            list.scrollTop + 2 * list.clientHeight > list.scrollHeight && showMore()
          }
        >
          {/* A card that changes hands is a new element, and so loses the focus. */}
          {tasks.map((card) => (
            <CardView key={`${card.id} ${card.claimedBy}`} card={card} flash={flashes.get(card.id)} />
          ))}
          {tasks.length < total && (
            <li class="rest">
              <Button class="plain" onClick={showMore}>
                {(total - tasks.length).toLocaleString()} more
              </Button>
            </li>
          )}
        </ul>
      </section>
    );
  };
  return (
    <>
      {STATUSES.every((status) => data.counts[status] === 0) && <Welcome />}
      <div class="columns">{data.columns.map(column)}</div>
    </>
  );
}

function Welcome(): VNode {
  return (
    <section class="welcome">
      <h2>No tasks yet</h2>
      <p>
        Press <kbd>n</kbd> to add one, or run <code>pigeon add "Fix the flaky test"</code> in this project.
        When an agent runs <code>pigeon claim</code>, you will see the card move here.
      </p>
    </section>
  );
}
