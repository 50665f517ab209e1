/** What the monitor's panes hold. */

import { type Agent, listAgents } from "../commands/agents/who";
import type { View } from "../commands/changes/view";
import type { Client } from "../commands/client";
import { inbox } from "../commands/inbox/inbox";
import { queueStatus } from "../commands/queue/status";
import { search } from "../commands/search/search";
import { type Dashboard, loadDashboard } from "./dashboard";

export type Scope = { of: "search"; text: string } | { of: "inbox" } | { of: "children"; parent: number };

export interface Panes extends Dashboard {
  /** Each has a number that stays its own, for the selection to follow. */
  agents: (Agent & { id: number })[];
  /** How much is in the reader's inbox. */
  waiting: number;
}

const MOST_FOUND = 200;

/** With no scope they hold the view. */
export async function loadPanes(
  client: Client,
  view: View,
  scope: Scope | null,
  withAgents: boolean,
): Promise<Panes> {
  const isInbox = scope?.of === "inbox";
  const own = view.by ? await client.call(inbox, { by: view.by, limit: isInbox ? MOST_FOUND : 1 }) : null;
  const { agents } = withAgents ? await client.call(listAgents, {}) : { agents: [] };
  const common = {
    agents: agents.map((agent) => ({ ...agent, id: Bun.hash.xxHash32(`${agent.name} ${agent.session}`) })),
    waiting: own?.total ?? 0,
  };
  if (scope === null) return { ...common, ...(await loadDashboard(client, view)) };
  if (scope.of === "children")
    return { ...common, ...(await loadDashboard(client, { by: view.by, all: true, parent: scope.parent })) };
  const status = await client.call(queueStatus, { by: view.by });
  if (scope.of === "inbox") {
    const tasks = own ? [...own.review, ...own.blocked, ...own.assigned] : [];
    return { ...common, ...status, tasks, messages: own?.messages ?? [] };
  }
  const { tasks, messages } = await client.call(search, { text: scope.text, limit: MOST_FOUND });
  return { ...common, ...status, tasks, messages: messages.reverse() };
}

export function describeScope(scope: Scope): string {
  if (scope.of === "search") return `Search: ${scope.text}`;
  return scope.of === "inbox" ? "What waits for you" : `Children of #${scope.parent}`;
}
