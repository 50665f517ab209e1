import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Failure, toFailure } from "../../errors";
import { MOVES, type Status, type Task } from "../../model";
import type { Card } from "../state";
import { type Call, call, type InputOf } from "./api";
import { Columns } from "./columns";
import { Detail } from "./detail";
import { FilterBar, matches, NO_FILTERS, toBoardFilters } from "./filters";
import { MoveForm, TaskForm } from "./forms";
import { Sidebar } from "./sidebar";
import { useBoard } from "./use-board";

export type Move = (card: Pick<Card, "id" | "status" | "title">, to: Status) => void;
type MoveInput = InputOf<"moveTask">;
type Dialog = { task: Task | null } | { move: MoveInput; title: string };

export function App(): VNode {
  const [filters, setFilters] = useState(NO_FILTERS);
  const { state, trouble, flashes, refresh } = useBoard(useMemo(() => toBoardFilters(filters), [filters]));
  const [typedName, setTypedName] = useState(localStorage.getItem("name") ?? "");
  const followed = useRef<number | null>(null);
  const [openId, setOpenId] = useState<number | null>(null);
  const [dialog, setDialog] = useState<Dialog | null>(null);
  const [refusal, setRefusal] = useState<(Failure & { move?: MoveInput }) | null>(null);
  const [moving, setMoving] = useState<{ id: number; to: Status } | null>(null);
  const name = typedName.trim().toLowerCase() || state?.by || null;

  const write: Call = async (operation, input) => {
    const result = await call(operation, { ...input, by: typedName.trim() || undefined });
    if (operation === "addTask") followed.current = (result as { task: Task }).task.id;
    await refresh();
    return result;
  };

  /** The card moves at once, and goes back if the queue refuses. */
  const sendMove = async (input: MoveInput, title: string): Promise<void> => {
    setRefusal(null);
    setMoving({ id: Number(input.id), to: input.to as Status });
    try {
      await write("moveTask", input);
    } catch (error) {
      const failure = toFailure(error);
      // The project requires a field that a bare move does not give.
      if (failure.needs?.some((field) => field !== "force")) setDialog({ move: input, title });
      else setRefusal({ ...failure, move: input });
      await refresh();
    }
    setMoving(null);
  };

  const move: Move = ({ id, status, title }, to) => {
    if (to === status) return;
    const input = { id, from: status, to };
    if (to === MOVES.block.to && MOVES.block.from.includes(status)) setDialog({ move: input, title });
    else sendMove(input, title);
  };

  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const typing =
        event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
      if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "Escape") setOpenId(null);
      else if (event.key === "n") setDialog({ task: null });
      else if (event.key === "/") document.querySelector<HTMLElement>("input[type=search]")?.focus();
      else return;
      event.preventDefault();
    };
    // Pointing anywhere else, such as to select text, lets go of the card.
    const onPointer = ({ target }: Event): void => {
      if (!(target as Element).closest("dialog, .detail, .toast")) followed.current = null;
    };
    const listening = new AbortController();
    addEventListener("keydown", onKey, { signal: listening.signal });
    addEventListener("pointerdown", onPointer, { signal: listening.signal });
    return () => listening.abort();
  }, []);

  const cards = (state?.cards ?? [])
    .filter((card) => matches(card, filters, state?.found ?? []))
    .map((card) => (card.id === moving?.id ? { ...card, status: moving.to } : card));
  const override = refusal?.needs?.includes("force") ? refusal.move : undefined;

  return (
    <>
      <header class="top">
        <h1>Pigeon</h1>
        <span class="place" title={state?.place}>
          {state?.place}
        </span>
        <output class={trouble ? "link down" : "link"}>
          {trouble ? "Disconnected" : state ? "Live" : "Connecting"}
        </output>
        <label class="inline">
          Acting as
          <input
            value={typedName}
            placeholder={state?.by ?? "your name"}
            size={10}
            onInput={({ currentTarget: { value } }) => {
              localStorage.setItem("name", value);
              setTypedName(value);
            }}
          />
        </label>
        <button type="button" class="primary" onClick={() => setDialog({ task: null })}>
          Add task
        </button>
      </header>
      {trouble && (
        <p class="banner" role="alert">
          {trouble} Trying again…
        </p>
      )}
      {state && (
        <div class="layout">
          <main>
            <FilterBar filters={filters} cards={state.cards} onChange={setFilters} />
            {Object.values(state.counts).every((count) => count === 0) && <Welcome />}
            <Columns
              cards={cards}
              counts={state.counts}
              filtered={filters !== NO_FILTERS}
              flashes={flashes}
              followed={followed}
              onMove={move}
              onOpen={setOpenId}
            />
          </main>
          <Sidebar state={state} name={name} write={write} onOpen={setOpenId} onRefusal={setRefusal} />
          {openId !== null && (
            <Detail
              key={openId}
              id={openId}
              cursor={state.cursor}
              write={write}
              onMove={move}
              onOpen={setOpenId}
              onEdit={(task) => setDialog({ task })}
            />
          )}
        </div>
      )}
      {dialog &&
        ("move" in dialog ? (
          <MoveForm {...dialog} write={write} onClose={() => setDialog(null)} />
        ) : (
          <TaskForm {...dialog} write={write} onClose={() => setDialog(null)} />
        ))}
      {refusal && (
        <div class="toast" role="alert">
          <p>{refusal.message}</p>
          {override && (
            <button type="button" onClick={() => sendMove({ ...override, force: true }, "")}>
              Do it anyway
            </button>
          )}
          <button type="button" onClick={() => setRefusal(null)}>
            Dismiss
          </button>
        </div>
      )}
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
