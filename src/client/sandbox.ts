import { dirname } from "node:path";
import type { CallingAgent } from "../config/agent";
import { messageOf, PigeonError } from "../errors";
import { AGENT_NAMES, AGENT_TITLES, type AgentName } from "../model";

/** The setting with which each agent's sandbox lets commands write in a folder. */
export const SANDBOX_SETTINGS: Record<AgentName, string[]> = {
  claude: ["sandbox", "filesystem", "allowWrite"],
  codex: ["sandbox_workspace_write", "writable_roots"],
  gemini: ["tools", "sandboxAllowedPaths"],
};

export function refusedWrite(error: unknown, db: string, agent: CallingAgent | null): PigeonError {
  const folder = dirname(db);
  const agents = agent ? [agent.name] : AGENT_NAMES;
  const settings = agents
    .map((name) => `${AGENT_TITLES[name]}'s ${SANDBOX_SETTINGS[name].join(".")}`)
    .join(" or ");
  const sandbox = `In a sandbox, ${folder} must be in ${settings}: \`pigeon setup\`, run outside it, adds it for the next session. A read-only sandbox allows only reads.`;
  return new PigeonError(
    "storage",
    `Cannot write to ${db}: ${messageOf(error)}.`,
    `${sandbox} Otherwise make the file and its folder writable${agent ? "" : ", or set PIGEON_DB to a path that is"}.`,
  );
}
