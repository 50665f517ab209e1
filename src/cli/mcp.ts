import { variableSetting } from "../config/settings";
import { optional } from "../input/fields";
import { name } from "../input/values";
import { command } from "./command";

export const mcp = command({
  summary: "Run the MCP server on stdin and stdout",
  examples: ["pigeon mcp", "pigeon mcp --by reviewer"],
  fields: { by: optional(name, "The name to act under (default: PIGEON_BY, else the client's name)") },
  async run({ args, session }): Promise<null> {
    // A name in a config file is the person's, or shared by every agent in the project.
    const by = args.by ?? variableSetting("by") ?? null;
    const { serveMcp } = await import("../mcp/server");
    await serveMcp({ by, stop: session.keepRunning(), client: () => session.client() });
    return null;
  },
});
