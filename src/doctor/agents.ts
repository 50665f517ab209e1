import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { LAYOUTS, planFiles } from "../agents/setup/plan";
import { hooksAreOff } from "../agents/setup/setup";
import { lastHeard } from "../commands/agents/hooks";
import type { Client } from "../commands/client";
import { type AgentConnection, connectionsOf, readConnections } from "../config/connections";
import type { Settings } from "../config/settings";
import { type Finding, passed, warning } from "./finding";

/** Checks each agent that `setup` has connected to the project. */
export async function checkAgents(client: Client, settings: Settings): Promise<Finding[]> {
  const all = readConnections(settings);
  const check = async ({ agent }: AgentConnection): Promise<Finding> => {
    const again = `Run \`pigeon setup ${agent}\`.`;
    const { files, leftAlone } = planFiles({ agents: [agent], before: all, after: all, paths: settings });
    const [unreadable] = leftAlone;
    const missing = all.command.find((word) => isAbsolute(word) && !existsSync(word));
    const off = hooksAreOff(agent);
    if (unreadable) return warning(agent, `${unreadable.path}: ${unreadable.why}.`, `Mend it. ${again}`);
    if (missing) return warning(agent, `Its hooks run ${missing}, which is gone.`, again);
    if (files.length > 0)
      return warning(
        agent,
        `Pigeon's part of ${files.map(({ path }) => path).join(" and ")} is missing or out of date.`,
        again,
      );
    if (off) return warning(agent, off, "Remove that setting.");
    const { at } = await client.call(lastHeard, { agent });
    const waiting = `Set up, but no session has run its hooks yet. ${LAYOUTS[agent]().approvals.join(" ")}`;
    return passed(agent, at ? `Connected; a session with working hooks was active at ${at}.` : waiting);
  };
  return Promise.all(connectionsOf(settings).map(check));
}
