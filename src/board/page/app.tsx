import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Outcome, withFields } from "../../client/writes";
import { messageOf } from "../../errors";
import { useAddress } from "./address";
import type { PageSession } from "./api";
import { type Board, BoardContext, useBoard } from "./board";
import { Columns } from "./columns";
import { Detail } from "./detail";
import { FilterBar } from "./filters";
import { Button, Problem } from "./forms";
import { Sidebar } from "./sidebar";
import { TaskDialog } from "./task-dialog";
import { useLive } from "./use-live";
import { useWriter } from "./writer";

type News = Outcome & { failed?: true };

/** Long enough to take an offer, or to read what went wrong. Mere confirmations soon get out of the way. */
const [LONG_MS, SHORT_MS] = [15_000, 4000];

export function App({ session }: { session: PageSession }): VNode {
  const { version, refresh, trouble, flashes } = useLive();
  const [{ task: openId, ...filters }, setAddress] = useAddress();
  const { name, askName, write, question } = useWriter(session);
  const [dialog, show] = useState<VNode | null>(null);
  const [news, setNews] = useState<News | null>(null);
  const board: Board = {
    name,
    version,
    isLive: !trouble,
    askName: () => askName().catch(() => {}),
    send: (request, fields = {}) => write(withFields(request, fields)).then(setNews).finally(refresh),
    attempt: (request) => board.send(request).catch((error: unknown) => board.tell(messageOf(error))),
    tell: (text) => setNews({ text, failed: true }),
    open: (id) => setAddress({ task: id?.toString() }),
    show,
  };

  // A failure that came with an outage ends with it.
  useEffect(() => setNews((shown) => (trouble || !shown?.failed ? shown : null)), [trouble]);
  useEffect(() => {
    const timer = setTimeout(
      () => setNews(null),
      news?.undo || news?.added || news?.failed ? LONG_MS : SHORT_MS,
    );
    return () => clearTimeout(timer);
  }, [news]);
  useEffect(() => {
    document.addEventListener("keydown", (event) => {
      const target = event.target as Element;
      if (document.querySelector("dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "Escape") board.open(null);
      if (target.closest("input, textarea, select")) return;
      if (event.key === "n") show(<TaskDialog />);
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
        <Button onClick={board.askName}>{name ? `Acting as ${name}` : "Set your name"}</Button>
        <Button class="primary" onClick={() => show(<TaskDialog />)}>
          Add task
        </Button>
      </header>
      <Problem class="banner" text={trouble} />
      <div class="layout">
        <Sidebar />
        <main>
          <FilterBar filters={filters} onChange={setAddress} />
          <Columns filters={filters} flashes={flashes} />
        </main>
        {openId && <Detail key={openId} id={openId} />}
      </div>
      {dialog}
      {question}
      {news && <Toast {...news} onClose={() => setNews(null)} />}
    </BoardContext.Provider>
  );
}

function Toast({ text, failed, undo, added, onClose }: News & { onClose: () => void }): VNode {
  const { attempt, open } = useBoard();
  return (
    <div class={failed ? "toast failed" : "toast"} role={failed ? "alert" : "status"}>
      <p>{text}</p>
      {undo && <Button onClick={() => attempt(undo)}>Undo</Button>}
      {added && (
        <Button
          onClick={() => {
            open(added);
            onClose();
          }}
        >
          Open
        </Button>
      )}
      <Button onClick={onClose}>Dismiss</Button>
    </div>
  );
}
