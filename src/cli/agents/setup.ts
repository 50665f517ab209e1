import { chosenAgents, type SetupReport, setUp } from "../../agents/setup/setup";
import { initQueue } from "../../commands/queue/status";
import { remoteOf } from "../../config/settings";
import { choice, optional, toggle } from "../../input/fields";
import { AGENT_NAMES } from "../../model";
import type { Screen } from "../../output/screen";
import { bullets, oneLine, section } from "../../output/text";
import { command, type Report } from "../command";

export const setup = command({
  summary: "Connect the installed coding agents to this project: hooks, skill and sandbox",
  examples: ["pigeon setup", "pigeon setup codex --mcp --dry-run", "pigeon setup --remove"],
  fields: {
    agent: optional(choice(AGENT_NAMES), "claude, codex or gemini; all that are installed by default"),
    mcp: optional(toggle, "Add the MCP server too"),
    dryRun: optional(toggle, "Only show what would change"),
    remove: optional(toggle, "Take out what setup added for this project"),
  },
  positional: ["agent"],
  detectsNoAgent: true,
  async run({ args, session }): Promise<Report> {
    const settings = session.settings();
    const agents = chosenAgents(args, settings);
    // A hook creates no queue, and a sandbox can only be given a folder that exists.
    if (!args.remove && !args.dryRun && !remoteOf(settings)) await session.call(initQueue, {});
    const data = setUp({ ...args, agents }, settings);
    return { data, lines: (screen) => setupLines(data, screen), exitCode: data.leftAlone.length > 0 ? 1 : 0 };
  },
});

function setupLines({ applied, files, leftAlone, todo }: SetupReport, screen: Screen): string[] {
  const list = (items: readonly string[]): string[] => bullets(items, "  ", screen.width);
  return [
    ...files.flatMap(({ path, changes }) => [
      `${applied ? "Changed" : "Would change"} ${oneLine(path)}`,
      ...list(changes),
    ]),
    ...leftAlone.flatMap(({ path, why }) => [
      `Left ${oneLine(path)} alone`,
      ...list([`${why}; mend it, and run this again`]),
    ]),
    ...(files.length + leftAlone.length === 0 ? ["Nothing to change."] : []),
    ...section("Left for you", bullets(todo, "- ", screen.width), screen.style),
  ];
}
