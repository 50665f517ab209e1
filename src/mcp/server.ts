import {
  type CallToolResult,
  CLIENT_INFO_META_KEY,
  McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { version } from "../../package.json";
import type { Client } from "../commands/client";
import { toFailure } from "../errors";
import { nameFrom } from "../input/values";
import { aborted } from "../lib/pause";
import { ESSENTIAL, toolNamed } from "./catalog";
import { type Caller, callTool, jsonSchemaOf } from "./tool";

interface McpOptions {
  client: () => Promise<Client>;
  /** Outranks the client's own name. */
  by: string | null;
  stop: AbortController;
}

const INSTRUCTIONS =
  "A task queue shared with other agents; a card is a task. Call briefMe first. Move a card to In Progress before working on it, and pick another if that is a conflict. Call saveHandoff before you stop.";
const HANDOFF_PROMPT =
  "Wrap up this session. First use moveCard so that each card you touched matches reality. Then call saveHandoff with a short summary, workingOn, findings, nextSteps and blockers, and show me the resume prompt that it returns.";

/** Serves until stdin closes or `stop` aborts. */
export async function serveMcp(options: McpOptions): Promise<void> {
  const { stop } = options;
  const inFlight = new Set<Promise<unknown>>();
  const handle = serveStdio(() => createServer(options, inFlight));
  process.stdin.once("end", () => stop.abort()).once("close", () => stop.abort());
  await aborted(stop.signal);
  await handle.close();
  // Closing aborts the calls, and a waiter may still have a claim to give back.
  await Promise.all(inFlight);
}

function createServer(options: McpOptions, inFlight: Set<Promise<unknown>>): McpServer {
  const mcp = new McpServer({ name: "pigeon", version }, { instructions: INSTRUCTIONS });
  mcp.registerPrompt("handoff", { description: "Save a handoff and get the resume prompt" }, () => ({
    messages: [{ role: "user", content: { type: "text", text: HANDOFF_PROMPT } }],
  }));

  // `registerTool` would answer bad input in prose; these handlers give every failure the same structure.
  const { server } = mcp;
  server.registerCapabilities({ tools: {} });
  server.setRequestHandler("tools/list", () => ({
    tools: ESSENTIAL.map((tool) => ({
      name: tool.name,
      description: tool.description,
      inputSchema: jsonSchemaOf(tool),
      ...(tool.readOnly && { annotations: { readOnlyHint: true } }),
    })),
  }));
  server.setRequestHandler("tools/call", ({ params }, context) => {
    const by = options.by ?? clientName(mcp, context);
    const result = answer(params.name, params.arguments, {
      client: options.client,
      by,
      signal: context.mcpReq.signal,
    });
    inFlight.add(result);
    return result.finally(() => inFlight.delete(result));
  });
  return mcp;
}

async function answer(name: string, params: unknown, caller: Caller): Promise<CallToolResult> {
  const reply = (data: object, text = JSON.stringify(data)): CallToolResult => ({
    content: [{ type: "text", text }],
    structuredContent: { ...data },
  });
  try {
    const tool = toolNamed(name);
    const result = await callTool(tool, params, caller);
    return reply(result, tool.text?.(result, caller));
  } catch (error) {
    return { ...reply({ error: toFailure(error) }), isError: true };
  }
}

/** Newer clients name themselves in each request, older ones once at the start. */
function clientName(mcp: McpServer, context: ServerContext): string {
  const envelope: Record<string, { name?: string } | undefined> = context.mcpReq.envelope ?? {};
  return nameFrom((envelope[CLIENT_INFO_META_KEY] ?? mcp.server.getClientVersion())?.name) ?? "mcp";
}
