import type { AgentName } from "../model";

export type Moment = "start" | "tool" | "stop" | "end";

interface KnownAgent {
  title: string;
  /** The variables that show that a command is this agent's, and those that name its session. */
  signs: string[];
  sessionVariables: string[];
  mcpClient: string;
  /** What it calls the moments at which a hook has something to do. */
  hookEvents: Record<string, Moment>;
  /** The setting with which its sandbox lets commands write in a folder. */
  sandboxSetting: string[];
}

const SESSION_EVENTS = { SessionStart: "start", SessionEnd: "end" } as const;

/** What Pigeon knows of each agent. Where their files are is in `agents/setup`. */
export const AGENTS: Record<AgentName, KnownAgent> = {
  claude: {
    title: "Claude Code",
    signs: ["CLAUDECODE"],
    sessionVariables: ["CLAUDE_CODE_SESSION_ID"],
    mcpClient: "claude-code",
    hookEvents: { ...SESSION_EVENTS, PostToolUse: "tool", PostToolUseFailure: "tool", Stop: "stop" },
    sandboxSetting: ["sandbox", "filesystem", "allowWrite"],
  },
  codex: {
    title: "Codex",
    signs: [],
    // A subagent has a thread of its own in its parent's session.
    sessionVariables: ["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
    mcpClient: "codex-mcp-client",
    hookEvents: { ...SESSION_EVENTS, PostToolUse: "tool", Stop: "stop" },
    sandboxSetting: ["sandbox_workspace_write", "writable_roots"],
  },
  gemini: {
    title: "Gemini CLI",
    signs: ["GEMINI_CLI"],
    sessionVariables: ["GEMINI_SESSION_ID"],
    mcpClient: "gemini-cli-mcp-client",
    hookEvents: { ...SESSION_EVENTS, AfterTool: "tool", AfterAgent: "stop" },
    sandboxSetting: ["tools", "sandboxAllowedPaths"],
  },
};
