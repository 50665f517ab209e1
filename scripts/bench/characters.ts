import { connectMcp } from "../mcp-client";
import { BINARY, mustRun } from "../scratch";
import { printTable } from "./measure";
import { emptyProject, prose, words } from "./seed";

type Call = [tool: string, input: Record<string, unknown>];

export async function benchCharacters(): Promise<void> {
  const rows = Object.entries(await countCharacters()).map(([what, count]) => [
    what,
    count.toLocaleString("en"),
  ]);
  const file = process.env.BEADS_FILE;
  if (file) {
    const project = emptyProject();
    mustRun([BINARY, "import", "--from", "beads", "--file", file, "--apply"], project);
    rows.push([
      "Piped `list` of the Beads backlog",
      mustRun([BINARY, "list"], project).length.toLocaleString("en"),
    ]);
  }
  printTable("Characters", ["What an agent reads", "Characters"], rows);
}

/** Of an MCP reply it counts `structuredContent`, which is what agents show their model. */
export async function countCharacters(): Promise<Record<string, number>> {
  const project = emptyProject();
  mustRun([BINARY, "init"], project);
  const { client } = await connectMcp([BINARY, "mcp"], { ...project, name: "codex" });
  const sizeOf = async (...calls: Call[]): Promise<number> => {
    let size = 0;
    for (const [name, input] of calls) {
      const result = await client.callTool({ name, arguments: input });
      if (result.isError) throw new Error(JSON.stringify(result));
      size += JSON.stringify(result.structuredContent).length;
    }
    return size;
  };
  const [title, note, intent] = [words(6), prose(), words(4)];
  const loop = await sizeOf(
    ["createCard", { title, note, intent }],
    ["moveCard", { cardId: 1, to: "claimed", intent }],
    ["addComment", { cardId: 1, text: words(12) }],
    ["updateCard", { cardId: 1, priority: "high", intent }],
    ["moveCard", { cardId: 1, to: "done", intent }],
    ["saveHandoff", { summary: words(20), nextSteps: [words(8)] }],
    ["briefMe", {}],
  );
  await sizeOf(
    ["createCard", { title, note, intent }],
    ["createCard", { title, note: note.repeat(300), intent }],
  );
  const counts = {
    "MCP replies to create, claim, comment, update, finish, hand off and brief": loop,
    "MCP `showTask` with a note of 99,000": await sizeOf([
      "runTool",
      { tool: "showTask", params: { cardId: 3 } },
    ]),
    "MCP `tools/list`": JSON.stringify(await client.listTools()).length,
    "`show` of a new task, beyond its own text":
      mustRun([BINARY, "show", "2"], project).length - title.length - note.length,
  };
  await client.close();
  return counts;
}
