import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Agents } from "./agents";
import { useBoard } from "./board";
import { InboxPanel } from "./inbox";
import { Messages } from "./messages";
import { Decisions, Feed } from "./records";
import { usePages, useQuery } from "./use-query";

export function Sidebar(): VNode {
  const { name } = useBoard();
  const [tab, setTab] = useState("Inbox");
  const { data: inbox, more } = usePages("inbox", name ? { by: name } : null, 20);
  const status = useQuery("queueStatus", { by: name ?? undefined }).data;
  // Anybody may review, so that much waits even for somebody with no name.
  const waiting = (name ? inbox?.total : status?.counts.review) ?? 0;
  useEffect(() => {
    document.title = waiting > 0 ? `(${waiting}) Pigeon` : "Pigeon";
  }, [waiting]);
  const tabs: Record<string, [panel: VNode, count?: number | null]> = {
    Inbox: [<InboxPanel key="inbox" inbox={inbox} more={more} />, waiting],
    Messages: [<Messages key="messages" />, status?.unread],
    Agents: [<Agents key="agents" />],
    Decisions: [<Decisions key="decisions" />],
    Activity: [<Feed key="feed" />],
  };
  return (
    <aside class="sidebar" aria-label="Inbox, messages, agents, decisions and activity">
      <div role="tablist">
        {Object.entries(tabs).map(([title, [, count]]) => (
          <button
            key={title}
            type="button"
            role="tab"
            aria-selected={title === tab}
            onClick={() => setTab(title)}
          >
            {title} {count ? <span class="badge">{count}</span> : null}
          </button>
        ))}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard must be able to do */}
      <div key={tab} role="tabpanel" aria-label={tab} tabIndex={0}>
        {tabs[tab]?.[0]}
      </div>
    </aside>
  );
}
