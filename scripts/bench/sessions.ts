import { connectMcp } from "../mcp-client";
import { BINARY, mustRun } from "../scratch";
import { againstFloor } from "./against-floor";
import { millis, percentile, printTable } from "./measure";
import { seededProject, words } from "./seed";

const CALLS = 1000;
const TOOLS: Record<string, (n: number) => [name: string, params: Record<string, unknown>]> = {
  "runTool showTask": (n) => ["runTool", { tool: "showTask", params: { cardId: 97 * n + 1 } }],
  "runTool listTasks": () => ["runTool", { tool: "listTasks" }],
  briefMe: () => ["briefMe", {}],
  createCard: () => ["createCard", { title: words(6), intent: words(4) }],
  moveCard: (n) => ["moveCard", { cardId: 100_001 + n, to: "In Progress", intent: words(4) }],
};

export async function benchSessions(): Promise<void> {
  const project = seededProject({ done: 100_000, pending: 20 });
  mustRun([BINARY, "handoff", "save", "--by", "codex", "--summary", words(40), "--next", words(8)], project);
  await againstFloor("Sessions, with 100,000 tasks", project, {
    comment: { writes: true, args: () => ["comment", "100001", words(10)] },
    "decision add": { writes: true, args: () => ["decision", "add", words(10)] },
    "handoff save": {
      writes: true,
      args: () => ["handoff", "save", "--by", "claude", "--summary", words(40)],
    },
    brief: { args: () => ["brief", "--by", "codex"] },
  });

  const { client } = await connectMcp([BINARY, "mcp"], { ...project, name: "codex" });
  const rows: string[][] = [];
  for (const [label, request] of Object.entries(TOOLS)) {
    const times: number[] = [];
    for (let n = 0; n < CALLS; n++) {
      const [name, params] = request(n);
      const start = performance.now();
      const result = await client.callTool({ name, arguments: params });
      times.push(performance.now() - start);
      if (result.isError) throw new Error(JSON.stringify(result));
    }
    rows.push([`\`${label}\``, millis(percentile(times, 50))]);
  }
  rows.push(["Size of `tools/list`", `${JSON.stringify(await client.listTools()).length} characters`]);
  await client.close();
  printTable("MCP through the official client, with 100,000 tasks", ["Call", "Median"], rows);
}
