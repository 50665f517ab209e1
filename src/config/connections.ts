/**
 * Which agents `setup` has connected to which projects. It is kept with the user's config, not the project's,
 * so that a cloned repository cannot switch the hooks on for itself.
 */

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { AgentName } from "../model";
import { readConfigFile } from "./config-file";
import type { Paths } from "./settings";

export interface AgentConnection {
  agent: AgentName;
  /** The project's `.pigeon` folder. */
  project: string;
  /** Whether it was `setup` that added the MCP server, and the folder to the sandbox. */
  mcp: boolean;
  sandbox: boolean;
}

export interface Connections {
  /** How the agents' settings start Pigeon. */
  command: string[];
  connections: AgentConnection[];
}

export function connectionsFile({ userConfig }: Paths): string {
  return join(dirname(userConfig), "agents.json");
}

export function projectKey({ projectConfig }: Paths): string {
  return dirname(projectConfig);
}

export function readConnections(paths: Paths): Connections {
  const { command, connections } = readConfigFile(connectionsFile(paths));
  return {
    command: Array.isArray(command) ? command : [],
    connections: Array.isArray(connections) ? connections : [],
  };
}

export function connectionsOf(paths: Paths): AgentConnection[] {
  return readConnections(paths).connections.filter(({ project }) => project === projectKey(paths));
}

/** Or has been deleted. */
export function hasMoved({ project }: AgentConnection): boolean {
  return !existsSync(dirname(project));
}
