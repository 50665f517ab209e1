import { dirname } from "node:path";
import type { CallingAgent } from "../config/agent";
import { AGENTS } from "../config/known-agents";
import { messageOf, PigeonError } from "../errors";
import { AGENT_NAMES } from "../model";

export function refusedWrite(error: unknown, db: string, agent: CallingAgent | null): PigeonError {
  return new PigeonError("storage", `Cannot write to ${db}: ${messageOf(error)}.`, sandboxHint(db, agent));
}

export function sandboxHint(db: string, agent: CallingAgent | null): string {
  const folder = dirname(db);
  const agents = agent ? [agent.name] : AGENT_NAMES;
  const settings = agents
    .map((name) => `${AGENTS[name].title}'s ${AGENTS[name].sandboxSetting.join(".")}`)
    .join(" or ");
  const sandbox = `In a sandbox, ${folder} must be in ${settings}: \`pigeon setup\`, run outside it, adds it for the next session. A read-only sandbox allows only reads.`;
  return `${sandbox} Otherwise make the file and its folder writable${agent ? "" : ", or set PIGEON_DB to a path that is"}.`;
}
