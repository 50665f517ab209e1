import fs from "node:fs";
import { dirname } from "node:path";
import { CONFIG_VERSION } from "../../config/config-file";
import {
  type AgentConnection,
  type Connections,
  connectionsFile,
  connectionsOf,
  hasMoved,
  projectKey,
  readConnections,
} from "../../config/connections";
import { AGENTS } from "../../config/known-agents";
import { isHomeOrTop, type Paths, remoteOf, type Settings } from "../../config/settings";
import { lockWait } from "../../db/connection";
import { lockedOut } from "../../db/failures";
import { makeFolderFor } from "../../db/folder";
import { takeLock } from "../../db/lock";
import { invalid, PigeonError } from "../../errors";
import { subset, unique } from "../../lib/collections";
import { isSameFile } from "../../lib/file-system";
import { AGENT_NAMES, type AgentName } from "../../model";
import { type FileChange, type LeftAlone, writeChange } from "./files";
import { obstaclesFor } from "./obstacles";
import { hasServer, LAYOUTS, needsSandbox, planFiles, settingIn, sharingServer } from "./plan";

export interface SetupReport {
  agents: AgentName[];
  applied: boolean;
  files: Pick<FileChange, "path" | "changes">[];
  leftAlone: LeftAlone[];
  /** What the person must still approve or do. */
  todo: string[];
}

export interface SetupRequest {
  agent?: AgentName;
  mcp?: boolean;
  remove?: boolean;
  dryRun?: boolean;
}

export function setUp(request: SetupRequest & { agents: AgentName[] }, settings: Settings): SetupReport {
  const file = connectionsFile(settings);
  if (!request.dryRun) makeFolderFor(file);
  // Set-ups of several projects edit the same files.
  using lock = request.dryRun ? undefined : takeLock(`${file}.lock`, lockWait.ms);
  if (lock === null) throw lockedOut(file);
  const before = readConnections(settings);
  const { agents } = request;
  const project = projectKey(settings);
  const isChosen = (old: AgentConnection): boolean => old.project === project && agents.includes(old.agent);
  const gone = before.connections.filter(hasMoved);
  const isForeign = (agent: AgentName): boolean =>
    sharingServer({ agent, project }, before).length === 0 && hasServer(agent, settings);
  const foreign = request.mcp && !request.remove ? agents.filter(isForeign) : [];
  const added = (request.remove ? [] : agents).map((agent): AgentConnection => {
    const old = before.connections.find((other) => isChosen(other) && other.agent === agent);
    const isAllowed = [settingIn(LAYOUTS[agent]().settingsFile, AGENTS[agent].sandboxSetting)]
      .flat()
      .includes(project);
    const mcp = old?.mcp || (request.mcp === true && !foreign.includes(agent));
    return { agent, project, mcp, sandbox: old?.sandbox || (needsSandbox(settings) && !isAllowed) };
  });
  const after: Connections = {
    command: request.remove ? before.command : ownCommand(),
    connections: [
      ...before.connections.filter((old) => !isChosen(old) && !gone.includes(old)),
      ...added,
    ].sort((a, b) => (a.project + a.agent < b.project + b.agent ? -1 : 1)),
  };
  const concerned = unique([...agents, ...gone.map(({ agent }) => agent)]);
  const { files, leftAlone } = planFiles({ agents: concerned, before, after, paths: settings });
  // The list is written first and cleared last, so that whatever is in the files can be taken out again.
  const list = listChange(file, before, after);
  if (!request.remove) files.unshift(...list);
  else if (leftAlone.length === 0) files.push(...list);
  if (!request.dryRun) files.forEach(writeChange);
  return {
    agents,
    applied: !request.dryRun,
    files: files.map((change) => subset(change, ["path", "changes"])),
    leftAlone,
    todo: request.remove ? [] : stillToDo({ ...request, foreign, changed: files.length > 0 }, settings),
  };
}

function listChange(path: string, before: Connections, after: Connections): FileChange[] {
  if (Bun.deepEquals(before, after)) return [];
  const projects = ({ connections }: Connections): string[] =>
    unique(connections.map(({ project }) => dirname(project)));
  const removed = projects(before).filter((project) => !projects(after).includes(project));
  const text =
    after.connections.length > 0 ? `${JSON.stringify({ version: CONFIG_VERSION, ...after }, null, 2)}\n` : "";
  return [
    {
      path,
      text,
      changes: ["update the list of connected projects", ...removed.map((project) => `remove ${project}`)],
    },
  ];
}

/** Refuses what cannot be set up, before anything is made. */
export function chosenAgents({ agent, remove }: SetupRequest, paths: Paths): AgentName[] {
  if (!remove && isHomeOrTop(dirname(projectKey(paths))))
    throw invalid(
      `${dirname(projectKey(paths))} is not a project.`,
      "Run `pigeon setup` in the project that the agents work on.",
    );
  if (agent) return [agent];
  if (remove) return connectionsOf(paths).map((connection) => connection.agent);
  const installed = AGENT_NAMES.filter((name) => Bun.which(name) || fs.existsSync(LAYOUTS[name]().home));
  if (installed.length > 0) return installed;
  throw new PigeonError(
    "not_found",
    "None of Claude Code, Codex and Gemini CLI is installed here.",
    "Name one to set it up all the same, as in `pigeon setup claude`.",
  );
}

/** By its whole path, since an agent that a desktop starts may have another PATH. A link on the PATH outlasts an upgrade. */
function ownCommand(): string[] {
  const isScript = fs.existsSync(Bun.main) && !Bun.main.includes("$bunfs");
  const own = isScript ? Bun.main : process.execPath;
  const onPath = Bun.which("pigeon");
  const program = onPath && isSameFile(onPath, own) ? onPath : own;
  return isScript ? [process.execPath, "--no-env-file", "--config=/dev/null", program] : [program];
}

function stillToDo(
  options: SetupRequest & { agents: AgentName[]; foreign: AgentName[]; changed: boolean },
  settings: Settings,
): string[] {
  const { agents, foreign, changed, mcp: withMcp } = options;
  const isRemote = remoteOf(settings) !== null;
  const general = [
    !Bun.which("pigeon") && "Put `pigeon` on the PATH, where the agents' commands look for it.",
    isRemote &&
      !withMcp &&
      "A sandbox with no network cannot reach the server. Use --mcp there, since MCP servers run outside it.",
    !isRemote &&
      !needsSandbox(settings) &&
      `To use the queue from a sandbox, allow ${dirname(settings.db.value)} there yourself.`,
    changed && "Restart any session that is open.",
  ];
  const own = agents.flatMap((agent) => {
    const { approvals, mcp } = LAYOUTS[agent]();
    const server =
      foreign.includes(agent) &&
      `${mcp.file} has a pigeon server that setup did not make. Remove it and run this again to replace it.`;
    return [...approvals, ...obstaclesFor(agent, settings), server].flatMap((text) =>
      text ? `${AGENTS[agent].title}: ${text}` : [],
    );
  });
  return [...own, ...general.filter((text) => text !== false)];
}
