import { queueFileAt } from "../client/local";
import { CONFIG_KEY_NAMES, CONFIG_KEYS, type ConfigKey } from "../config/keys";
import { type ConfigEdits, saveConfig } from "../config/save";
import { findPaths, loadSettings, remoteOf, settingsIfValid } from "../config/settings";
import { invalid } from "../errors";
import { flagOf, kebabCase, optional, type Parsed, toggle } from "../input/fields";
import { factLines } from "../output/facts";
import { pathFacts, remoteFact, settingFacts, shownConfig } from "../output/settings";
import { notify } from "../output/stream";
import { oneLine } from "../output/text";
import { command, type Report } from "./command";

const fields = {
  show: optional(toggle, "Show every setting and where it came from (the default)"),
  user: optional(toggle, "Change your user config instead of the project's"),
  by: optional(CONFIG_KEYS.by.value, "The default name"),
  columns: optional(CONFIG_KEYS.columns.value, "The default columns"),
  output: optional(CONFIG_KEYS.output.value, "The default output mode"),
  require: optional(
    CONFIG_KEYS.require.value,
    "Fields that commands must be given; see `pigeon requirements`",
  ),
  staleAfter: optional(
    CONFIG_KEYS.staleAfter.value,
    "How long a claim may be idle before it is marked stale",
  ),
  remoteUrl: optional(CONFIG_KEYS.remoteUrl.value, "Send commands to this `pigeon serve` address"),
  remoteToken: optional(CONFIG_KEYS.remoteToken.value, "That server's token"),
  clearBy: optional(toggle, "Remove the default name"),
  clearColumns: optional(toggle, "Remove the default columns"),
  clearOutput: optional(toggle, "Remove the default output mode"),
  clearRequire: optional(toggle, "Remove all required fields", { flag: "clear-requirements" }),
  clearStaleAfter: optional(toggle, "Go back to 4h"),
  clearRemoteUrl: optional(toggle, "Remove the server address"),
  clearRemoteToken: optional(toggle, "Remove the token"),
};

export const config = command({
  summary: "Show or change project and user defaults",
  examples: [
    "pigeon config --show",
    "pigeon config --user --by andrew",
    "pigeon config --require claim.by,done.intent",
    "pigeon config --clear-requirements",
  ],
  fields,
  async run({ args }): Promise<Report> {
    const edits = editsFrom(args);
    const changed = Object.keys(edits) as ConfigKey[];
    if (changed.length === 0) return showConfig();

    // Only the paths are resolved first, so that a bad value in a file can be replaced.
    const paths = findPaths(notify);
    const scope = args.user ? "user" : "project";
    const path = args.user ? paths.userConfig : paths.projectConfig;
    saveConfig(path, edits);

    // Loading them again also keeps a spare of the new file.
    const settings = settingsIfValid(notify);
    for (const key of changed) {
      const { source = scope, origin } = settings?.[key] ?? {};
      if (source !== scope && source !== "default") notify(`${key} still comes from ${origin}.`);
    }
    if (args.show) return showConfig();
    const summary = changed.map((key) => `${edits[key] === null ? "cleared" : "set"} ${key}`).join(", ");
    return { data: { path, scope, changed }, lines: () => [`Saved ${oneLine(path)}: ${summary}`] };
  },
});

function editsFrom(args: Parsed<typeof fields>): ConfigEdits {
  const edits: Record<string, unknown> = {};
  for (const key of CONFIG_KEY_NAMES) {
    const clear = `clear${key.charAt(0).toUpperCase()}${key.slice(1)}` as `clear${Capitalize<ConfigKey>}`;
    if (args[clear] && args[key] !== undefined) {
      throw invalid(
        `--${kebabCase(key)} and --${flagOf(fields, clear)} cannot be combined.`,
        "Use one of them.",
      );
    }
    if (args[clear] || args[key] !== undefined) edits[key] = args[key] ?? null;
  }
  return edits;
}

function showConfig(): Report {
  const settings = loadSettings({}, notify);
  queueFileAt(settings, notify).bringBack();
  const { projectConfig, userConfig, localOnly } = settings;
  const config = shownConfig(settings);
  return {
    data: { db: settings.db.value, projectConfig, userConfig, remote: remoteOf(settings), localOnly, config },
    lines: (screen) => [
      ...factLines(settingFacts(config), screen),
      "",
      ...factLines([...pathFacts(settings, remoteOf(settings)), remoteFact(settings)], screen),
    ],
  };
}
