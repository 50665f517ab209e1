import { Session } from "../client/session";
import { endSession, hasNews, startSession, takeNews } from "../commands/agents/hooks";
import type { Client } from "../commands/client";
import { fromEnvironment } from "../config/agent";
import { connectionsOf } from "../config/connections";
import { remoteOf } from "../config/settings";
import { lockWait } from "../db/connection";
import { hasBytes, ifPossible } from "../lib/file-system";
import type { AgentName } from "../model";
import { HOOK_EVENTS, type Moment } from "./events";

/** The agent waits for its hook, so the lock is waited for only briefly, and everything gives up in time. */
const LOCK_WAIT_MS = 250;
const GIVE_UP_MS = 700;

/** The reply to print, if there is anything to say. No failure of Pigeon's may disturb the agent. */
export function answerHook(
  agent: AgentName,
  event: Promise<string>,
  onlyIfSetUp: boolean,
): Promise<object | null> {
  lockWait.ms = LOCK_WAIT_MS;
  const answer = event.then((text) => respond(agent, JSON.parse(text.trim()), onlyIfSetUp));
  return Promise.race([answer.catch(() => null), Bun.sleep(GIVE_UP_MS).then(() => null)]);
}

async function respond(
  name: AgentName,
  event: Record<string, unknown>,
  onlyIfSetUp: boolean,
): Promise<object | null> {
  const hookEventName = String(event.hook_event_name);
  const moment = HOOK_EVENTS[name][hookEventName];
  // What a subagent is told never reaches the agent that holds the task.
  if (!moment || event.agent_id || event.stop_hook_active) return null;
  if (typeof event.cwd === "string") ifPossible(() => process.chdir(event.cwd as string));
  const agent =
    typeof event.session_id === "string" ? { name, sessionId: event.session_id } : fromEnvironment(name);
  const session = new Session({ overrides: {}, agent, onNotice: () => {} });
  try {
    const settings = session.settings();
    if (onlyIfSetUp && !connectionsOf(settings).some((connection) => connection.agent === name)) return null;
    const client = await session.acting();
    const by = settings.by.value as string;
    // The read also brings back a queue that has been cleaned away.
    const { news } = await client.call(hasNews, { by });
    if (!remoteOf(settings) && !hasBytes(settings.db.value)) return null;
    const text = news || moment === "start" || moment === "end" ? await act(moment, client, by) : null;
    if (!text) return null;
    return moment === "stop"
      ? { decision: "block", reason: text }
      : { hookSpecificOutput: { hookEventName, additionalContext: text } };
  } finally {
    session.close();
  }
}

async function act(moment: Moment, client: Client, by: string): Promise<string | null> {
  const patience = { timeoutMs: LOCK_WAIT_MS };
  if (moment === "end") return client.call(endSession, {}, patience).then(() => null);
  const { briefContext, newsContext } = await import("./context");
  if (moment !== "start") return newsContext(await client.call(takeNews, { by }, patience), by);
  // The brief is worth having even when the queue cannot be written.
  await client.call(startSession, { by }, patience).catch(() => {});
  const { briefMe } = await import("../commands/handoffs/brief");
  return briefContext(await client.call(briefMe, { by }), by);
}
