import { Session } from "../client/session";
import { endSession, peekNews, startSession, takeNews } from "../commands/agents/hooks";
import type { Client } from "../commands/client";
import { fromEnvironment } from "../config/agent";
import { connectionsOf } from "../config/connections";
import { AGENTS, type Moment } from "../config/known-agents";
import { filesOf, remoteOf } from "../config/settings";
import { lockWait } from "../db/connection";
import { canComeBack } from "../db/spare";
import { hasBytes, ifPossible } from "../lib/file-system";
import type { AgentName } from "../model";
import { editedFiles, type HookEvent } from "./edited-files";

/** The agent waits for its hook, so the lock is waited for only briefly, and everything gives up in time. */
const LOCK_WAIT_MS = 250;
const GIVE_UP_MS = 800;
const PATIENCE = { timeoutMs: LOCK_WAIT_MS };

/** Sets what the hook will say. It may be changed until the time is up. */
type Say = (text: string | null) => void;

/** The reply to print, if there is anything to say. No failure of Pigeon's may disturb the agent. */
export async function answerHook(
  agent: AgentName,
  stdin: Promise<string>,
  onlyIfSetUp: boolean,
): Promise<object | null> {
  lockWait.ms = LOCK_WAIT_MS;
  let reply: object | null = null;
  const work = stdin.then((json) => {
    const event: HookEvent = JSON.parse(json.trim());
    const hookEventName = String(event.hook_event_name);
    const moment = AGENTS[agent].hookEvents[hookEventName];
    if (!moment || (event.agent_id && moment !== "tool") || event.stop_hook_active) return;
    return respond({ name: agent, event, moment, onlyIfSetUp }, (text) => {
      const saying =
        moment === "stop"
          ? { decision: "block", reason: text }
          : { hookSpecificOutput: { hookEventName, additionalContext: text } };
      reply = text ? saying : null;
    });
  });
  await Promise.race([work.catch(() => {}), Bun.sleep(GIVE_UP_MS)]);
  return reply;
}

async function respond(
  call: { name: AgentName; event: HookEvent; moment: Moment; onlyIfSetUp: boolean },
  say: Say,
): Promise<void> {
  const { name, event, moment, onlyIfSetUp } = call;
  if (typeof event.cwd === "string") ifPossible(() => process.chdir(event.cwd as string));
  const agent =
    typeof event.session_id === "string" ? { name, sessionId: event.session_id } : fromEnvironment(name);
  const session = new Session({ overrides: {}, agent, onNotice: () => {} });
  try {
    const settings = session.settings();
    if (onlyIfSetUp && !connectionsOf(settings).some((connection) => connection.agent === name)) return;
    const { db } = settings;
    if (!remoteOf(settings) && !hasBytes(db.value) && !canComeBack(filesOf(settings))) return;
    const [client, by] = [await session.acting(), settings.by.value as string];
    if (moment === "end") await client.call(endSession, {}, PATIENCE);
    else if (moment === "start") await giveBrief(client, by, say);
    else {
      const warning = moment === "tool" ? await warnOfEdits(client, by, event) : null;
      say(warning);
      // What a subagent is told never reaches the agent that holds the task.
      if (!event.agent_id)
        await giveNews(client, by, (news) => say([warning, news].filter(Boolean).join("\n")));
    }
  } finally {
    session.close();
  }
}

/** The brief is worth having even when the queue cannot be written. */
async function giveBrief(client: Client, by: string, say: Say): Promise<void> {
  const [{ briefMe }, { briefContext }] = await Promise.all([
    import("../commands/handoffs/brief"),
    import("./context"),
  ]);
  const brief = await client.call(briefMe, { by });
  say(briefContext(brief, by));
  await client.call(startSession, { by, cursor: brief.cursor }, PATIENCE);
}

/** Adds the edited files to the agent's task. The warning is worth having even when that cannot be done. */
async function warnOfEdits(client: Client, by: string, event: HookEvent): Promise<string | null> {
  const files = editedFiles(event);
  if (files.length === 0) return null;
  const [{ noteEdits, peekEdits }, { collisionContext }] = await Promise.all([
    import("../commands/agents/edits"),
    import("./context"),
  ]);
  const input = { by, files, subagent: event.agent_id ? String(event.agent_id) : undefined };
  const found = await client.call(peekEdits, input);
  if (found.collisions.length === 0 && !found.widened) return null;
  const noted = await client.call(noteEdits, input, PATIENCE).catch(() => found);
  return collisionContext(noted.collisions);
}

async function giveNews(client: Client, by: string, say: Say): Promise<void> {
  const waiting = await client.call(peekNews, { by });
  // Any write also shows that the session is not gone after all.
  if (waiting.total === 0 && !waiting.seemsGone) return;
  const { newsContext } = await import("./context");
  // If the time runs out, the news may have been taken all the same. Saying it twice is better than never.
  say(newsContext(waiting, by));
  const taken = await client.call(takeNews, { by }, PATIENCE).catch(() => null);
  say(taken && newsContext(taken, by));
}
