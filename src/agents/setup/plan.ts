/** Works out what the agents' files need, so that they match the list of connections. */

import { dirname, join } from "node:path";
import { type AgentConnection, type Connections, projectKey } from "../../config/connections";
import { AGENTS } from "../../config/known-agents";
import { type Paths, remoteOf, type Settings } from "../../config/settings";
import { unique } from "../../lib/collections";
import { readText } from "../../lib/file-system";
import { shellWord } from "../../lib/shell-word";
import type { AgentName } from "../../model";
import { claudeLayout } from "./claude";
import { codexLayout } from "./codex";
import { type Entry, hookEntry, listEntry, serverEntries } from "./entries";
import { editSettings, editSkill, type FileChange, formatOf, type LeftAlone } from "./files";
import { type KeyPath, valueAt } from "./formats";
import { geminiLayout } from "./gemini";
import type { AgentLayout } from "./layout";

export interface SetupPlan {
  files: FileChange[];
  leftAlone: LeftAlone[];
}

export const LAYOUTS: Record<AgentName, () => AgentLayout> = {
  claude: claudeLayout,
  codex: codexLayout,
  gemini: geminiLayout,
};

/** Hooks and skills serve every connected project, so they stay until the last one goes. */
export function planFiles(options: {
  agents: readonly AgentName[];
  before: Connections;
  after: Connections;
  paths: Paths;
}): SetupPlan {
  const { agents, after } = options;
  const entries = agents.flatMap((agent) => entriesOf({ ...options, agent }));
  const settings = Array.from(
    Map.groupBy(entries, ([file]) => file),
    ([file, own]) =>
      editSettings(
        file,
        own.map(([, entry]) => entry),
      ),
  );
  const skills = unique(agents.map((agent) => LAYOUTS[agent]().skillsFolder)).flatMap((folder) => {
    const wanted = after.connections.some(({ agent }) => LAYOUTS[agent]().skillsFolder === folder);
    return editSkill(join(folder, "pigeon", "SKILL.md"), wanted) ?? [];
  });
  return {
    files: [
      ...settings.filter((file) => "changes" in file).filter(({ changes }) => changes.length > 0),
      ...skills,
    ],
    leftAlone: settings.filter((file) => "why" in file),
  };
}

/** Whether the agent has an MCP server called pigeon for this project, whoever made it. */
export function hasServer(agent: AgentName, paths: Paths): boolean {
  const { file, path } = LAYOUTS[agent]().mcp;
  return settingIn(file, path(dirname(projectKey(paths)))) !== undefined;
}

/** The connections that one MCP entry serves. */
export function sharingServer(
  { agent, project }: Pick<AgentConnection, "agent" | "project">,
  { connections }: Connections,
): AgentConnection[] {
  const { perProject } = LAYOUTS[agent]().mcp;
  return connections.filter(
    (other) => other.agent === agent && other.mcp && (!perProject || other.project === project),
  );
}

/** Undefined too if the file cannot be parsed, which its plan reports. */
export function settingIn(file: string, path: KeyPath): unknown {
  try {
    return valueAt(formatOf(file).parse(readText(file)), path);
  } catch {
    return undefined;
  }
}

/** A queue kept elsewhere shares its folder with other things, which no agent should be given. */
export function needsSandbox(settings: Settings): boolean {
  return !remoteOf(settings) && dirname(settings.db.value) === projectKey(settings);
}

function entriesOf(options: {
  agent: AgentName;
  before: Connections;
  after: Connections;
  paths: Paths;
}): [file: string, Entry][] {
  const { agent, before, after, paths } = options;
  const { hooksFile, settingsFile, mcp } = LAYOUTS[agent]();
  const own = after.connections.filter((connection) => connection.agent === agent);
  const ending = ` hook ${agent} --if-set-up`;
  const command = after.command.map(shellWord).join(" ") + ending;
  const entries = Object.keys(AGENTS[agent].hookEvents).map((event): [string, Entry] => [
    hooksFile,
    hookEntry({ event, command, ending, wanted: own.length > 0 }),
  ]);
  // This project, and any that has just left the list. What the person made is not on it, and so is never touched.
  const earlier = before.connections.filter((connection) => connection.agent === agent);
  const dropped = earlier.filter(({ project }) => !own.some((other) => other.project === project));
  for (const project of unique([projectKey(paths), ...dropped.map((connection) => connection.project)])) {
    const isGranted = (connections: AgentConnection[]): boolean =>
      connections.some((other) => other.project === project && other.sandbox);
    if (isGranted(own) || isGranted(earlier))
      entries.push([
        settingsFile,
        listEntry({ list: AGENTS[agent].sandboxSetting, item: project, wanted: isGranted(own) }),
      ]);
    const wanted = sharingServer({ agent, project }, after).length > 0;
    if (!wanted && sharingServer({ agent, project }, before).length === 0) continue;
    const [program, ...args] = after.command;
    const server = { command: program, args: [...args, "mcp"], ...mcp.extras };
    for (const entry of serverEntries({ path: mcp.path(dirname(project)), server, wanted }))
      entries.push([mcp.file, entry]);
  }
  return entries;
}
