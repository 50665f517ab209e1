/** A model server on loopback that answers from a script, in the dialect of whichever agent calls it. */

/** Runs a shell command, calls one of Pigeon's MCP tools, writes a file with the agent's own tool, or ends the turn with a text. */
export type Action =
  { shell: string } | { tool: string; input: object } | { write: string } | { say: string };
type Call = { name: string; input: object };
export type Step = Action | (() => Action | Promise<Action>);

export interface ScriptedModel {
  url: string;
  /** The body of each request that a step answered: all that the model would have seen by then. */
  seen: string[];
  stop(): void;
}

type Event = { type?: string; [key: string]: unknown };

export function scriptedModel(steps: readonly Step[]): ScriptedModel {
  const seen: string[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request): Promise<Response> {
      const { pathname } = new URL(request.url);
      const dialect = DIALECTS.find(([ending]) => pathname.endsWith(ending))?.[1];
      if (!dialect) return new Response("{}", { status: 404 });
      const body = await request.text();
      // Agents also ask for titles and summaries, and offer no tools then.
      const step = JSON.parse(body).tools?.length > 0 ? steps[seen.push(body) - 1] : undefined;
      const action = (typeof step === "function" ? await step() : step) ?? { say: "Finished." };
      const events = dialect(action, `call_${crypto.randomUUID().slice(0, 8)}`);
      const stream = events.map(
        (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
      );
      return new Response(stream.join(""), { headers: { "content-type": "text/event-stream" } });
    },
  });
  return { url: `http://127.0.0.1:${server.port}`, seen, stop: () => void server.stop(true) };
}

const DIALECTS: [pathEnding: string, (action: Action, id: string) => Event[]][] = [
  ["/messages", anthropic],
  ["/responses", openAi],
  [":streamGenerateContent", google],
];

function anthropic(action: Action, id: string): Event[] {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] =
    "say" in action
      ? [
          { type: "text", text: "" },
          { type: "text_delta", text: action.say },
        ]
      : [
          {
            type: "tool_use",
            id,
            name: claudeCall(action).name,
            input: {},
          },
          {
            type: "input_json_delta",
            partial_json: JSON.stringify(claudeCall(action).input),
          },
        ];
  return [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: "say" in action ? "end_turn" : "tool_use" }, usage },
    { type: "message_stop" },
  ];
}

function claudeCall(action: Exclude<Action, { say: string }>): Call {
  if ("shell" in action) return { name: "Bash", input: { command: action.shell } };
  if ("write" in action) return { name: "Write", input: { file_path: action.write, content: "text" } };
  return { name: `mcp__pigeon__${action.tool}`, input: action.input };
}

function geminiCall(action: Exclude<Action, { say: string }>): Call {
  if ("shell" in action) return { name: "run_shell_command", input: { command: action.shell } };
  if ("write" in action) return { name: "write_file", input: { file_path: action.write, content: "text" } };
  return { name: `mcp_pigeon_${action.tool}`, input: action.input };
}

function openAi(action: Action, id: string): Event[] {
  const item =
    "say" in action
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: action.say }] }
      : "write" in action
        ? {
            type: "custom_tool_call",
            call_id: id,
            name: "apply_patch",
            input: `*** Begin Patch\n*** Add File: ${action.write}\n+text\n*** End Patch\n`,
          }
        : "shell" in action
          ? {
              type: "function_call",
              call_id: id,
              name: "exec_command",
              arguments: JSON.stringify({ cmd: action.shell, login: false }),
            }
          : {
              type: "function_call",
              call_id: id,
              namespace: "mcp__pigeon",
              name: action.tool,
              arguments: JSON.stringify(action.input),
            };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id } },
  ];
}

function google(action: Action): Event[] {
  const part =
    "say" in action
      ? { text: action.say }
      : { functionCall: { name: geminiCall(action).name, args: geminiCall(action).input } };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}
