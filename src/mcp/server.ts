import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  inputRequired,
  inputResponse,
  McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { version } from "../../package.json";
import type { Session } from "../client/session";
import { toFailure } from "../errors";
import { aborted } from "../lib/pause";
import { callerOf } from "./caller";
import { ESSENTIAL, toolNamed } from "./catalog";
import { enterNamedProject, enterRoot } from "./project";
import { type Caller, callTool, jsonSchemaOf } from "./tool";

interface McpOptions {
  session: Session;
  stop: AbortController;
}

const INSTRUCTIONS =
  "A task queue shared with other agents; a card is a task. Call briefMe first. Move a card to In Progress before working on it, and pick another if that is a conflict. Call saveHandoff before you stop. Where a reply names a pigeon command or flag, getTools has its tool or input.";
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
      // Codex takes a missing hint for a yes. Nothing here reaches outside the queue, or loses what it held.
      annotations: {
        ...(tool.readOnly && { readOnlyHint: true }),
        destructiveHint: false,
        openWorldHint: false,
      },
    })),
  }));
  let isPlaced = false;
  server.setRequestHandler("tools/call", ({ params }, context) => {
    const { name: client, capabilities } = clientOf(mcp, context);
    const response = inputResponse(context.mcpReq.inputResponses, "roots");
    try {
      isPlaced ||= enterNamedProject() || !capabilities?.roots;
    } catch (error) {
      return failed(error);
    }
    if (!isPlaced && response.kind !== "roots")
      return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
    if (!isPlaced && response.kind === "roots") enterRoot(response.roots);
    isPlaced = true;
    const result = answer(params.name, params.arguments, () => callerOf(options.session, client, context));
    inFlight.add(result);
    return result.finally(() => inFlight.delete(result));
  });
  return mcp;
}

async function answer(name: string, params: unknown, identify: () => Caller): Promise<CallToolResult> {
  try {
    return reply(await callTool(toolNamed(name), params, identify()));
  } catch (error) {
    return failed(error);
  }
}

/** Clients show a model one part or the other, so both say the same. */
function reply(data: object): CallToolResult {
  const text = "brief" in data ? String(data.brief) : JSON.stringify(data);
  return { content: [{ type: "text", text }], structuredContent: { ...data } };
}

function failed(error: unknown): CallToolResult {
  return { ...reply({ error: toFailure(error) }), isError: true };
}

/** Newer clients describe themselves in each request, older ones once at the start. */
function clientOf(
  { server }: McpServer,
  context: ServerContext,
): { name?: string; capabilities?: { roots?: object } } {
  const envelope: Record<string, { name?: string; roots?: object } | undefined> =
    context.mcpReq.envelope ?? {};
  return {
    name: (envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name,
    capabilities: envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities(),
  };
}
