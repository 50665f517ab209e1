import { dirname, join } from "node:path";
import { SANDBOX_SETTINGS } from "../../client/sandbox";
import { type AgentConnection, type Connections, projectKey } from "../../config/connections";
import type { Paths } from "../../config/settings";
import { unique } from "../../lib/collections";
import { readText } from "../../lib/file-system";
import { shellWord } from "../../lib/shell-word";
import type { AgentName } from "../../model";
import { HOOK_EVENTS } from "../events";
import { claudeLayout } from "./claude";
import { codexLayout } from "./codex";
import { type Entry, hookEntry, listEntry, serverEntry } from "./entries";
import { editSettings, editSkill, type FileChange, formatOf, type LeftAlone } from "./files";
import { type KeyPath, valueAt } from "./formats";
import { geminiLayout } from "./gemini";
import type { AgentLayout } from "./layout";

/** Works out what the agents' files need, so that they match the list of connections. */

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
  agent: AgentName,
  { connections }: Connections,
  paths: Paths,
): AgentConnection[] {
  const { perProject } = LAYOUTS[agent]().mcp;
  return connections.filter(
    (other) => other.agent === agent && other.mcp && (!perProject || other.project === projectKey(paths)),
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
export function sandboxFolder(paths: Paths): string | null {
  return dirname(paths.db.value) === projectKey(paths) ? projectKey(paths) : null;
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
  const entries = Object.keys(HOOK_EVENTS[agent]).map((event): [string, Entry] => [
    hooksFile,
    hookEntry({ event, command, ending, wanted: own.length > 0 }),
  ]);
  const folder = sandboxFolder(paths);
  if (folder)
    entries.push([
      settingsFile,
      listEntry({
        list: SANDBOX_SETTINGS[agent],
        item: folder,
        wanted: own.some(({ project }) => project === folder),
      }),
    ]);
  // An entry that the person made is never on the list, and so is never touched.
  const wanted = sharingServer(agent, after, paths).length > 0;
  if (wanted || sharingServer(agent, before, paths).length > 0) {
    const [program, ...args] = after.command;
    const server = { command: program, args: [...args, "mcp"], ...mcp.extras };
    entries.push([mcp.file, serverEntry({ path: mcp.path(dirname(projectKey(paths))), server, wanted })]);
  }
  return entries;
}
