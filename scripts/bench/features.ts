import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { OPERATIONS } from "../../src/commands/table";
import { connectMcp } from "../mcp-client";
import { seededRandom } from "../random";
import { BINARY, mustRun, scratchFolder } from "../scratch";
import { post, startServer, stop } from "../servers";
import { floorTrials } from "./against-floor";
import { interleave, millis, percentile, printTable, ROUNDS, ratio, type Trial } from "./measure";
import { emptyProject, type Project, prose, seedTime, words } from "./seed";

const SIZES = [100, 100_000];
const ME = "agent1";

/** A command line, and the same as an operation with its input. */
type Feature = [line: string, operation: string, input?: Record<string, unknown>];

const READS: Feature[] = [
  ["inbox", "inbox"],
  ["brief", "briefMe"],
  ["who", "listAgents"],
  ["show 2", "showTask", { id: 2 }],
  ["list --ready --limit 20", "listTasks", { ready: true, limit: 20 }],
  ["list --mine --limit 20", "listTasks", { mine: true, limit: 20 }],
  ["list --parent 2", "listTasks", { parent: 2 }],
  ["list --path src/area7/a.ts --limit 20", "listTasks", { path: ["src/area7/a.ts"], limit: 20 }],
  ["search tea --status review", "search", { text: "tea", status: "review" }],
  ["labels", "listLabels"],
  ["log --since 1h --limit 20", "listActivity", { since: "1h", limit: 20 }],
  ["message list --unread", "listMessages", { unread: true }],
];

/** In each round they take one task through its states and back. */
const WRITES: Feature[] = [
  ["claim 14 --paths docs", "claimTask", { id: 14, paths: ["docs"] }],
  ["comment 14 @agent2", "addComment", { id: 14, text: "@agent2" }],
  ["submit 14", "moveTask", { id: 14, to: "review", intent: "timing" }],
  ["cancel 14", "moveTask", { id: 14, to: "cancelled", intent: "timing" }],
  ["reopen 14", "moveTask", { id: 14, to: "pending", intent: "timing" }],
];

const FEATURES = [...READS, ...WRITES];
const MCP_NAMES: Record<string, string> = { moveTask: "moveCard" };

export async function benchFeatures(): Promise<void> {
  const columns: string[][] = [];
  for (const size of SIZES) {
    const project = teamProject(size);
    const trials = FEATURES.map(([line]): [string, Trial] => [
      line,
      { project, command: () => [BINARY, ...line.split(" ")] },
    ]);
    const timing = interleave({ ...(await floorTrials(project)), ...Object.fromEntries(trials) });

    const server = await startServer([BINARY, "serve", "--port", "0", "--json"], project);
    const overHttp = await timeCalls((name, input) =>
      post(`${server.url}/operations/${name}`, {
        input: OPERATIONS.get(name)?.input.by?.role ? { ...input, by: ME } : input,
      }),
    );
    await stop(server.child);
    const { client } = await connectMcp([BINARY, "mcp"], { ...project, name: "bench" });
    const overMcp = await timeCalls(async (name, { id: cardId, ...rest }) => {
      const params = cardId ? { cardId, ...rest } : rest;
      const result = await client.callTool({
        name: "runTool",
        arguments: { tool: MCP_NAMES[name] ?? name, params },
      });
      if (result.isError) throw new Error(JSON.stringify(result));
    });
    await client.close();
    columns.push(
      FEATURES.map((feature) =>
        ratio(timing(feature[0]), timing(WRITES.includes(feature) ? "write" : "read")),
      ),
      FEATURES.map((_, index) => `${overHttp[index]}, ${overMcp[index]}`),
    );
  }
  printTable(
    "Features through each interface",
    ["Command", "100: binary", "HTTP, MCP", "100,000: binary", "HTTP, MCP"],
    FEATURES.map(([line], row) => [`\`${line}\``, ...columns.map((column) => column[row] ?? "")]),
  );
}

async function timeCalls(
  send: (name: string, input: Record<string, unknown>) => Promise<void>,
): Promise<string[]> {
  const times = FEATURES.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, [, name, input = {}]] of FEATURES.entries()) {
      const start = performance.now();
      await send(name, input);
      times[index]?.push(performance.now() - start);
    }
  }
  return times.map((samples) => millis(percentile(samples, 50)));
}

/** Trees of 40, with three children to a parent. Leaves have paths; a quarter are assigned, and one in a hundred is held. */
function teamProject(size: number): Project {
  const random = seededRandom(3);
  const below = (limit: number): number => Math.floor(random() * limit);
  const tasks = Array.from({ length: size }, (_, index) => {
    const place = index % 40;
    const isLeaf = place >= 13 && index !== 13;
    const isHeld = isLeaf && random() < 0.01 + 10 / size;
    const status = isHeld
      ? ["claimed", "review", "blocked"][below(3)]
      : isLeaf && random() < 0.4
        ? "done"
        : "pending";
    return {
      id: index + 1,
      title: words(6),
      description: prose(),
      labels: [`area${below(20)}`],
      paths: isLeaf ? [`src/area${below(200)}/${words(1)}.ts`] : [],
      parent: place === 0 ? null : index - place + Math.ceil(place / 3),
      // Each tree after the third waits for an earlier one, so most of the queue is not ready.
      after: place === 0 && index >= 120 && index % 400 > 0 ? [index - 39] : [],
      status,
      claimedBy: status === "pending" ? null : `agent${below(4)}`,
      blockedBy: status === "blocked" ? ["ops", `agent${below(4)}`, `#${index}`][below(3)] : null,
      assignee: isLeaf && random() < 0.25 ? `agent${below(4)}` : null,
      createdAt: seedTime(index),
    };
  });
  const messages = Array.from({ length: size / 2 }, (_, index) => ({
    body: `@agent${below(4)} ${words(12)}`,
    createdAt: seedTime(index),
    resolvedAt: index < 10 ? null : seedTime(index),
  }));
  const empty = emptyProject();
  const project = { ...empty, env: { ...empty.env, PIGEON_BY: ME } };
  const file = join(scratchFolder(), "tasks.json");
  writeFileSync(file, JSON.stringify({ version: 2, tasks, messages }));
  mustRun([BINARY, "snapshot", "import", "--file", file], project);
  return project;
}
