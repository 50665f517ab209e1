import { existsSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { obstaclesFor } from "../agents/setup/obstacles";
import { LAYOUTS, planFiles } from "../agents/setup/plan";
import { lastHeard } from "../commands/agents/hooks";
import type { Client } from "../commands/client";
import { type AgentConnection, connectionsOf, hasMoved, readConnections } from "../config/connections";
import type { Settings } from "../config/settings";
import { unique } from "../lib/collections";
import { type Finding, passed, warning } from "./finding";

/** Checks each agent that `setup` has connected to the project. */
export async function checkAgents(client: Client, settings: Settings): Promise<Finding[]> {
  const all = readConnections(settings);
  const check = async ({ agent }: AgentConnection): Promise<Finding> => {
    const again = `Run \`pigeon setup ${agent}\`.`;
    const { files, leftAlone } = planFiles({ agents: [agent], before: all, after: all, paths: settings });
    const [unreadable] = leftAlone;
    const missing = all.command.find((word) => isAbsolute(word) && !existsSync(word));
    const [obstacle] = obstaclesFor(agent, settings);
    if (unreadable) return warning(agent, `${unreadable.path}: ${unreadable.why}.`, `Mend it. ${again}`);
    if (missing) return warning(agent, `Its hooks run ${missing}, which is gone.`, again);
    if (files.length > 0)
      return warning(
        agent,
        `Pigeon's part of ${files.map(({ path }) => path).join(" and ")} is missing or out of date.`,
        again,
      );
    if (obstacle) return warning(agent, obstacle, "Change that file.");
    const { at } = await client.call(lastHeard, { agent });
    const waiting = `Set up, but no session has run its hooks yet. ${LAYOUTS[agent]().approvals.join(" ")}`;
    return passed(agent, at ? `Connected; a session with working hooks was active at ${at}.` : waiting);
  };
  const moved = unique(all.connections.filter(hasMoved).map(({ project }) => dirname(project))).map(
    (project) =>
      warning(
        "agents",
        `They are set up for ${project}, which has moved or gone.`,
        "Run `pigeon setup` in its new place, or in any project that uses them.",
      ),
  );
  return [...(await Promise.all(connectionsOf(settings).map(check))), ...moved];
}
