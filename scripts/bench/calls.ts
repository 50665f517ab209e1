import { connectMcp } from "../mcp-client";
import { BINARY } from "../scratch";
import { post, startServer, stop } from "../servers";
import { ACTIVE, SIZE_HEADINGS, SIZES } from "./everyday";
import { millis, percentile, printTable } from "./measure";
import { seededProject, words } from "./seed";

const ROUNDS = 500;

/** Each operation's input, with the MCP tool that offers it where that has another name. */
const CALLS: Record<string, { tool?: string; input: (id: number) => Record<string, unknown> }> = {
  queueStatus: { input: () => ({}) },
  listTasks: { input: () => ({}) },
  showTask: { input: (id) => ({ id: Math.ceil(Math.random() * id) }) },
  briefMe: { input: () => ({}) },
  addTask: { tool: "createCard", input: () => ({ title: words(6), intent: words(4) }) },
  claimTask: { input: () => ({}) },
  updateTask: { tool: "updateCard", input: (id) => ({ id, note: words(12), intent: words(4) }) },
  moveTask: { tool: "moveCard", input: (id) => ({ id, to: "done", intent: words(4) }) },
};

/** One call at a time to a running server: over HTTP, and over MCP through the official client. */
export async function benchCalls(): Promise<void> {
  const columns: Map<string, number[]>[][] = [];
  for (const done of SIZES) {
    const server = await startServer(
      [BINARY, "serve", "--port", "0", "--json"],
      seededProject({ done, pending: ACTIVE }),
    );
    const overHttp = await timeCalls(done, (name, input) =>
      post(`${server.url}/operations/${name}`, { input }),
    );
    await stop(server.child);

    const { client } = await connectMcp([BINARY, "mcp"], {
      ...seededProject({ done, pending: ACTIVE }),
      name: "codex",
    });
    const overMcp = await timeCalls(done, async (name, { id: cardId, ...rest }) => {
      const result = await client.callTool({
        name: "runTool",
        arguments: { tool: CALLS[name]?.tool ?? name, params: { cardId, ...rest } },
      });
      if (result.isError) throw new Error(JSON.stringify(result));
    });
    await client.close();
    columns.push([overHttp, overMcp]);
  }
  const cell = (name: string, column: Map<string, number[]>[]): string =>
    column.map((times) => millis(percentile(times.get(name) ?? [], 50))).join(", ");
  const rows = Object.keys(CALLS).map((name) => [
    `\`${name}\``,
    ...columns.map((column) => cell(name, column)),
  ]);
  printTable("Calls to a running server", ["HTTP, MCP", ...SIZE_HEADINGS], rows);
}

async function timeCalls(
  done: number,
  send: (name: string, input: Record<string, unknown>) => Promise<void>,
): Promise<Map<string, number[]>> {
  const times = new Map(Object.keys(CALLS).map((name) => [name, [] as number[]]));
  for (let round = 1; round <= ROUNDS; round++) {
    for (const [name, { input }] of Object.entries(CALLS)) {
      const start = performance.now();
      await send(name, input(done + round));
      times.get(name)?.push(performance.now() - start);
    }
  }
  return times;
}
