import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../errors";
import { useAddress } from "./address";
import type { PageSession } from "./api";
import { type Board, BoardContext, type Outcome, useBoard } from "./board";
import { Columns } from "./columns";
import { Detail } from "./detail";
import { FilterBar } from "./filters";
import { Button } from "./forms";
import { MoveForm, type Moving, startMove } from "./moves";
import { Sidebar } from "./sidebar";
import { type Editing, TaskForm } from "./task-form";
import { useLive } from "./use-live";
import { useWriter } from "./writer";

const OUTCOME_MS = 15_000;

export function App({ session }: { session: PageSession }): VNode {
  const { version, refresh, trouble, flashes } = useLive();
  const [{ task: openId, ...filters }, setAddress] = useAddress();
  const { name, askName, write, dialog } = useWriter(session, refresh);
  const [editing, setEditing] = useState<Editing | null>(null);
  const [moving, setMoving] = useState<Moving | null>(null);
  const [outcome, setOutcome] = useState<Outcome | null>(null);

  const attempt: Board["attempt"] = (action) =>
    action().then(setOutcome, (error: unknown) => setOutcome({ text: messageOf(error), failed: true }));
  const board: Board = {
    name,
    version,
    isLive: !trouble,
    askName,
    attempt,
    write,
    open: (id) => setAddress({ task: id === null ? undefined : String(id) }),
    edit: setEditing,
    move: (task, move) =>
      attempt(async () => {
        const by = name ?? (await askName());
        return startMove({ task, move, by, write, ask: setMoving });
      }),
  };

  // A failure that came with an outage ends with it.
  useEffect(() => setOutcome((shown) => (trouble || !shown?.failed ? shown : null)), [trouble]);
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(null), OUTCOME_MS);
    return () => clearTimeout(timer);
  }, [outcome]);
  useEffect(() => {
    document.addEventListener("keydown", (event) => {
      const target = event.target as Element;
      if (target.closest("dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "Escape") board.open(null);
      if (target.closest("input, textarea, select")) return;
      if (event.key === "n") setEditing({});
      else if (event.key === "/") document.querySelector<HTMLElement>("input[type=search]")?.focus();
      else return;
      event.preventDefault();
    });
  }, []);

  return (
    <BoardContext.Provider value={board}>
      <header class="top">
        <h1>Pigeon</h1>
        <span class="place" title={session.place}>
          {session.place}
        </span>
        <output class={trouble ? "link down" : "link"}>
          {trouble ? "Disconnected" : version > 0 ? "Live" : "Connecting"}
        </output>
        <Button onClick={() => askName().catch(() => {})}>
          {name ? `Acting as ${name}` : "Set your name"}
        </Button>
        <Button class="primary" onClick={() => setEditing({})}>
          Add task
        </Button>
      </header>
      {trouble && <Banner text={trouble} />}
      <div class="layout">
        <Sidebar />
        <main>
          <FilterBar filters={filters} onChange={setAddress} />
          <Columns filters={filters} flashes={flashes} />
        </main>
        {openId && <Detail key={openId} id={openId} />}
      </div>
      {editing && <TaskForm {...editing} onClose={() => setEditing(null)} />}
      {moving && <MoveForm {...moving} onClose={() => setMoving(null)} />}
      {dialog}
      {outcome && <Toast outcome={outcome} />}
    </BoardContext.Provider>
  );
}

export function Banner({ text }: { text: string }): VNode {
  return (
    <p class="banner" role="alert">
      {text}
    </p>
  );
}

function Toast({ outcome: { text, failed, offer } }: { outcome: Outcome }): VNode {
  const { attempt } = useBoard();
  return (
    <div class={failed ? "toast failed" : "toast"} role={failed ? "alert" : "status"}>
      <p>{text}</p>
      {offer && <Button onClick={() => attempt(offer.take)}>{offer.label}</Button>}
      <Button onClick={() => attempt(async () => null)}>Dismiss</Button>
    </div>
  );
}
