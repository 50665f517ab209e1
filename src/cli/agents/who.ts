import { listAgents } from "../../commands/agents/who";
import { agentLines } from "../../output/agents";
import { simpleCommand } from "../command";

export const who = simpleCommand(listAgents, {
  examples: ["pigeon who"],
  lines: ({ agents }, screen) => agentLines(agents, screen),
});
