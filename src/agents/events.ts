import type { AgentName } from "../model";

export type Moment = "start" | "tool" | "stop" | "end";

const COMMON = { SessionStart: "start", SessionEnd: "end" } as const;

/** What each agent calls the moments at which Pigeon has something to do. */
export const HOOK_EVENTS: Record<AgentName, Record<string, Moment>> = {
  claude: { ...COMMON, PostToolUse: "tool", PostToolUseFailure: "tool", Stop: "stop" },
  codex: { ...COMMON, PostToolUse: "tool", Stop: "stop" },
  gemini: { ...COMMON, AfterTool: "tool", AfterAgent: "stop" },
};
