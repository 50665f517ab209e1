import type { CommandDef } from "citty";
import { version as packageVersion } from "../../package.json";
import type { Session } from "../client/session";
import { projectRules } from "../commands/queue/status";
import { REQUIRABLE, requirementKeys } from "../commands/requirements";
import { COLUMNS, CONFIG_KEYS, OUTPUT_MODES } from "../config/keys";
import { remoteOf, type Settings } from "../config/settings";
import { unique } from "../lib/collections";
import { type Fact, factLines } from "../output/facts";
import { originOf, remoteFact } from "../output/settings";
import { wrap } from "../output/text";
import { command, type Report } from "./command";
import { sectionLines } from "./help";

interface Description {
  data: object;
  facts: Fact[];
}

export const columns = guide({
  name: "columns",
  summary: "List the output columns and modes",
  text: "`list` and `watch` show these columns, in the order you give them.",
  recipes: [
    "pigeon list --columns id,status,priority,title --output table",
    "pigeon config --columns id,status,title,labels,note --output normal",
    "PIGEON_COLUMNS=id,title pigeon list",
  ],
  describe: (settings) => ({
    data: {
      columns: COLUMNS,
      defaults: CONFIG_KEYS.columns.fallback,
      active: settings.columns.value,
      outputs: OUTPUT_MODES,
    },
    facts: [
      ["Columns", COLUMNS.join(", ")],
      ["In use", settings.columns.value.join(", "), originOf(settings.columns)],
      ["Modes", OUTPUT_MODES.join(", ")],
    ],
  }),
});

export const requirements = guide({
  name: "requirements",
  summary: "List the fields that a project can require",
  text: "A command that lacks a required field is refused. None is required by default.",
  recipes: [
    "pigeon config --require claim.by,add.url,add.note",
    "pigeon config --clear-requirements",
    "PIGEON_REQUIRE=claim.by pigeon claim --by codex",
  ],
  async describe(settings, session): Promise<Description> {
    const own = settings.require.value;
    const servers = remoteOf(settings) ? (await session.call(projectRules, {})).require : null;
    const facts = Object.entries(REQUIRABLE).map(
      ([name, keys]): Fact => [name, keys.map((key) => `${name}.${key}`).join(", ")],
    );
    facts.push(["In force", own.join(", ") || "none", originOf(settings.require)]);
    if (servers) facts.push(["", servers.join(", ") || "none", "the server's"]);
    return { data: { keys: requirementKeys(), required: unique([...own, ...(servers ?? [])]) }, facts };
  },
});

export const identity = guide({
  name: "identity",
  summary: "Explain how to set your name",
  text: "A name is a label, not a sign-in: it is the default for --by. Claude Code, Codex and Gemini CLI get theirs from their environment. Other agents that share a project should each set PIGEON_BY, which also stops them from moving one another's claims.",
  recipes: [
    "PIGEON_BY=claude pigeon claim",
    "pigeon config --user --by andrew",
    "pigeon config --by codex",
    "pigeon config --clear-by",
  ],
  describe: (settings) => ({
    data: { by: settings.by.value, source: settings.by.source },
    facts: [["Name", settings.by.value ?? "none", originOf(settings.by)]],
  }),
});

export const remote = guide({
  name: "remote",
  summary: "Explain how to share a queue with another machine",
  text: "Run one server beside the queue, on a private network such as Tailscale, and point the other machines at it. Their commands then work as they do locally.",
  recipes: [
    "PIGEON_TOKEN=secret pigeon serve --host 100.x.y.z --port 8787",
    "pigeon config --remote-url http://100.x.y.z:8787 --remote-token secret",
    "pigeon doctor",
    "PIGEON_LOCAL_ONLY=1 pigeon status",
    "pigeon config --clear-remote-url --clear-remote-token",
  ],
  describe: (settings) => ({ data: { remote: remoteOf(settings) }, facts: [remoteFact(settings)] }),
});

export const version = command({
  summary: "Print the version",
  examples: ["pigeon --version"],
  fields: {},
  async run(): Promise<Report> {
    return { data: { version: packageVersion }, lines: () => [packageVersion] };
  },
});

/** A page that explains a topic, says how things stand, and gives commands to copy. */
function guide(page: {
  name: string;
  summary: string;
  text: string;
  recipes: string[];
  describe: (settings: Settings, session: Session) => Description | Promise<Description>;
}): CommandDef {
  return command({
    summary: page.summary,
    examples: [`pigeon ${page.name}`],
    fields: {},
    async run({ session }): Promise<Report> {
      const { data, facts } = await page.describe(session.settings(), session);
      return {
        data: { ...data, examples: page.recipes },
        lines: (screen) => [
          ...wrap(page.text, screen.width),
          "",
          ...factLines(facts, screen),
          ...sectionLines(["EXAMPLES", page.recipes], screen),
        ],
      };
    },
  });
}
