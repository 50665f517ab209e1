import type { ServerContext } from "@modelcontextprotocol/server";
import { actingAs } from "../client/identity";
import type { Session } from "../client/session";
import type { Client } from "../commands/client";
import { detectAgent, fromEnvironment, withAgent } from "../config/agent";
import { AGENTS } from "../config/known-agents";
import type { Settings } from "../config/settings";
import { nameFrom } from "../input/values";
import { AGENT_NAMES } from "../model";
import { refuseHomeQueue } from "./project";
import type { Caller } from "./tool";

/** An agent that Pigeon knows has the same name and session here as in its shell. Any other client has its own name. */
export function callerOf(session: Session, client: string | undefined, { mcpReq }: ServerContext): Caller {
  const known = AGENT_NAMES.find((name) => AGENTS[name].mcpClient === client);
  const found = known ? fromEnvironment(known) : detectAgent();
  // One Codex server may serve several sessions, so each call names its own.
  const stated = mcpReq._meta?.sessionId ?? mcpReq._meta?.threadId;
  const agent = found && {
    ...found,
    overMcp: true,
    ...(found.name === "codex" && typeof stated === "string" && { sessionId: stated }),
  };
  const identity = (): Pick<Settings, "by" | "agent"> => {
    const { by } = withAgent(session.settings(), agent);
    // A name in a config file is the person's.
    if (agent || by.source === "flag" || by.source === "env") return { by, agent };
    return { by: { value: nameFrom(client) ?? "mcp", source: "default", origin: "the client" }, agent };
  };
  return {
    // Read when it is needed, so that `checkOnboarding` can explain a broken config.
    get by(): string {
      return identity().by.value as string;
    },
    async client(): Promise<Client> {
      refuseHomeQueue(session.settings());
      return actingAs(await session.client(), identity());
    },
    signal: mcpReq.signal,
  };
}
