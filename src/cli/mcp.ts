import { by } from "../input/values";
import { command } from "./command";

export const mcp = command({
  summary: "Run the MCP server on stdin and stdout",
  examples: ["pigeon mcp", "pigeon mcp --by reviewer"],
  fields: {
    by: { ...by, about: "The name to act under (default: as in the agent's shell, else the client's name)" },
  },
  detectsNoAgent: true,
  async run({ session }): Promise<null> {
    const { serveMcp } = await import("../mcp/server");
    await serveMcp({ session, stop: session.keepRunning() });
    return null;
  },
});
