/** Recognises the coding agent that is calling, from what it leaves in the environment. */

import { basename } from "node:path";
import { isatty } from "node:tty";
import type { Caller } from "../commands/caller";
import { nameFrom } from "../input/values";
import { ancestorProcesses, type ProcessId, type ProcessInfo, processId } from "../lib/processes";
import { AGENT_NAMES, type AgentName } from "../model";
import { connectionsOf } from "./connections";
import { AGENTS } from "./known-agents";
import { type Settings, variable } from "./settings";
import { findWorkplace } from "./workplace";

export interface CallingAgent {
  name: AgentName;
  /** Its own name for the session, where it tells. */
  sessionId?: string;
  /** An MCP server is started by the agent itself, and outlives a `/clear`. */
  overMcp?: boolean;
}

export function detectAgent(): CallingAgent | null {
  const found = AGENT_NAMES.map(fromEnvironment).filter(
    ({ name, sessionId }) =>
      // An editor's extension sets CLAUDECODE in the person's own terminal too.
      sessionId || (AGENTS[name].signs.some(variable) && !(name === "claude" && isatty(0))),
  );
  if (found.length < 2) return found[0] ?? null;
  // One agent has started another, and the nearest is the one that is calling.
  const nearest = ancestorProcesses()
    .map((info) => found.find(({ name }) => runs(info, name)))
    .find(Boolean);
  return nearest ?? found.at(-1) ?? null;
}

export function fromEnvironment(name: AgentName): CallingAgent {
  return { name, sessionId: AGENTS[name].sessionVariables.map(variable).find(Boolean) };
}

/** The agent's name comes last of all, or before the config's in a project that `setup` has connected. */
export function withAgent(settings: Settings, agent: CallingAgent | null): Settings {
  const { source } = settings.by;
  const isOutranked = source === "flag" || source === "env";
  if (!agent || isOutranked || (source !== "default" && !isSetUp(settings))) return { ...settings, agent };
  const folder = findWorkplace()?.folder?.replace(/[^\p{L}\p{N}_.]+/gu, "-") ?? "";
  const value = (nameFrom(`${agent.name}-${folder}`) as string).replace(/[.-]+$/, "");
  return { ...settings, agent, by: { value, source: "agent", origin: AGENTS[agent.name].title } };
}

/** A list that cannot be read must not stop every command; `doctor` reports it. */
function isSetUp(settings: Settings): boolean {
  try {
    return connectionsOf(settings).length > 0;
  } catch {
    return false;
  }
}

/** Finding the process costs a few file reads, so it is left out unless asked for or needed for the id. */
export function sessionOf(agent: CallingAgent, withProcess: boolean): NonNullable<Caller["session"]> {
  const { name, sessionId = "", overMcp } = agent;
  // Gemini CLI tells its commands no session id, so its process stands for the session.
  const byProcess = name === "gemini" || !sessionId;
  const process = withProcess || byProcess || overMcp ? processOf(agent) : undefined;
  const id =
    byProcess && process ? `${process.pid}-${process.started}` : sessionId.slice(0, 100).toWellFormed();
  return { id: `${name}:${id}`, process, ...(overMcp && name === "claude" && { mayBeOld: true }) };
}

function processOf({ name, overMcp }: CallingAgent): ProcessId | undefined {
  const stated = name === "claude" ? Number(variable("CLAUDE_PID")) : 0;
  if (stated && !overMcp) return processId(stated);
  // The first process is a sandbox's keeper, which lasts for one command.
  const ancestor = ancestorProcesses().find((info) => info.pid > 1 && runs(info, name));
  return processId(ancestor?.pid || stated || (overMcp ? process.ppid : 0));
}

/** Such as `codex exec`, or `node --flag /usr/bin/gemini`. */
function runs(info: ProcessInfo, name: AgentName): boolean {
  const [program, script] = info
    .command()
    .filter((word) => !word.startsWith("-"))
    .map((word) => basename(word).replace(/\.\w+$/, ""));
  return program === name || ((program === "node" || program === "bun") && script === name);
}
