import { getTableColumns } from "drizzle-orm";
import { requirementKeys } from "../commands/requirements";
import { tasks } from "../db/schema/tasks";
import { invalid } from "../errors";
import { choice, commaList, pick, text, type Value } from "../input/fields";
import { type Column, holdsOf, TASK_FIELDS } from "../input/task-fields";
import { duration } from "../input/time";
import { name } from "../input/values";
import { keysOf, unique } from "../lib/collections";

/** In the order in which they are stored, with the times last. */
export const COLUMNS = keysOf(getTableColumns(tasks))
  .filter((key): key is Column => TASK_FIELDS[key].column !== null)
  .sort((a, b) => Number(holdsOf(a) === "time") - Number(holdsOf(b) === "time"));
export const OUTPUT_MODES = ["auto", "table", "normal"] as const;

export type OutputMode = (typeof OUTPUT_MODES)[number];

export interface Config {
  by: string | null;
  columns: Column[];
  output: OutputMode;
  require: string[];
  staleAfter: string;
  remoteUrl: string | null;
  remoteToken: string | null;
}

export type ConfigKey = keyof Config;

interface KeyDefinition<Setting> {
  variable: string;
  value: Value<NonNullable<Setting>>;
  fallback: Setting;
}

/** Every key of a config file, with its environment variable and default. */
export const CONFIG_KEYS: { [Key in ConfigKey]: KeyDefinition<Config[Key]> } = {
  by: { variable: "PIGEON_BY", value: name, fallback: null },
  columns: {
    variable: "PIGEON_COLUMNS",
    value: commaList("list", readColumns),
    fallback: ["id", "status", "title", "url", "claimedBy", "updatedAt"],
  },
  output: { variable: "PIGEON_OUTPUT", value: choice(OUTPUT_MODES), fallback: "auto" },
  require: {
    variable: "PIGEON_REQUIRE",
    value: commaList("keys", (items) => unique(items.map((item) => pick(requirementKeys(), item)))),
    fallback: [],
  },
  staleAfter: { variable: "PIGEON_STALE_AFTER", value: duration, fallback: "4h" },
  remoteUrl: { variable: "PIGEON_URL", value: text("url", readServerUrl), fallback: null },
  remoteToken: { variable: "PIGEON_TOKEN", value: text("token", readToken), fallback: null },
};

export const CONFIG_KEY_NAMES = keysOf(CONFIG_KEYS);

function readColumns(items: string[]): Column[] {
  if (items.length === 0) throw invalid("name at least one column.", "`pigeon columns` lists them.");
  return unique(items.map((item) => pick(COLUMNS, item)));
}

/** Neither of these echoes its value: it may hold a secret. */
function readServerUrl(value: string): string {
  const url = URL.parse(value.trim());
  if (url && /^https?:$/.test(url.protocol) && !(url.username || url.password || url.search || url.hash)) {
    return url.href.replace(/\/+$/, "");
  }
  throw invalid(
    "not a plain http(s) address.",
    "Use the form http://host:8787, and give the token separately.",
  );
}

function readToken(value: string): string {
  if (/^[!-~]{1,512}$/.test(value.trim())) return value.trim();
  throw invalid("a token is 1 to 512 printable ASCII characters with no spaces.");
}
