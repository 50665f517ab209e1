import { requirementKeys } from "../commands/requirements";
import { invalid } from "../errors";
import { duration } from "../input/duration";
import type { ValueType } from "../input/fields";
import { choice, commaList, pick, text, unique } from "../input/types";
import { name } from "../input/values";

export const COLUMNS = [
  "id",
  "uid",
  "status",
  "priority",
  "title",
  "url",
  "claimedBy",
  "blockedBy",
  "labels",
  "after",
  "note",
  "createdAt",
  "updatedAt",
  "claimedAt",
  "blockedAt",
  "doneAt",
] as const;
export const OUTPUT_MODES = ["auto", "table", "normal"] as const;

export type Column = (typeof COLUMNS)[number];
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

interface KeyDefinition<Value> {
  variable: string;
  type: ValueType<unknown, NonNullable<Value>>;
  fallback: Value;
}

/** Every key of a config file, with its environment variable and default. */
export const CONFIG_KEYS: { [Key in ConfigKey]: KeyDefinition<Config[Key]> } = {
  by: { variable: "PIGEON_BY", type: name, fallback: null },
  columns: {
    variable: "PIGEON_COLUMNS",
    type: commaList("list", readColumns),
    fallback: ["id", "status", "title", "url", "claimedBy", "updatedAt"],
  },
  output: { variable: "PIGEON_OUTPUT", type: choice(OUTPUT_MODES), fallback: "auto" },
  require: {
    variable: "PIGEON_REQUIRE",
    type: commaList("keys", (items) => unique(items.map((item) => pick(requirementKeys(), item)))),
    fallback: [],
  },
  staleAfter: { variable: "PIGEON_STALE_AFTER", type: duration, fallback: "4h" },
  remoteUrl: { variable: "PIGEON_URL", type: text("url", readServerUrl), fallback: null },
  remoteToken: { variable: "PIGEON_TOKEN", type: text("token", readToken), fallback: null },
};

export const CONFIG_KEY_NAMES = Object.keys(CONFIG_KEYS) as ConfigKey[];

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
