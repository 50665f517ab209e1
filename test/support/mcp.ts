import { expect } from "bun:test";
import { connectMcp } from "../../scripts/mcp-client";
import { afterTest, PIGEON } from "./project";

export async function agent(p, name, flags = [], options = undefined) {
  const { client } = await connectMcp([...PIGEON, "mcp", ...flags], {
    cwd: p.cwd,
    env: p.env,
    name,
    client: options,
  });
  afterTest(() => client.close());
  const raw = (tool, params = {}) => client.callTool({ name: tool, arguments: params });
  const call = async (tool, params) => {
    const result = await raw(tool, params);
    expect(result.structuredContent.error).toBeUndefined();
    return result.structuredContent;
  };
  const fails = async (tool, params) => {
    const result = await raw(tool, params);
    expect(result.isError).toBe(true);
    return JSON.parse(result.content[0].text).error;
  };
  return { client, raw, call, fails, run: (tool, params) => call("runTool", { tool, params }) };
}
