import { messageOf, PigeonError, quote, within } from "../errors";
import { isList, plainKey, type Value } from "../input/fields";
import { isRecord } from "../lib/collections";
import { readText } from "../lib/file-system";
import { CONFIG_KEY_NAMES, CONFIG_KEYS, type Config, type ConfigKey } from "./keys";

export const CONFIG_VERSION = 1;

/** The file's JSON as written, unknown keys included. A missing or blank file is empty. */
export function readConfigFile(path: string): Record<string, unknown> {
  const broken = (problem: string, hint = "Fix the file or delete it."): PigeonError =>
    new PigeonError("invalid_config", `${path} ${problem}.`, hint);
  let content: unknown;
  try {
    content = JSON.parse(readText(path).trim() || "{}");
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw broken(`cannot be read: ${messageOf(error)}`);
    // The parser's own message quotes the text, which may be a token.
    throw broken("is not valid UTF-8 JSON");
  }
  if (!isRecord(content)) throw broken("must hold a JSON object");
  const version = content.version ?? CONFIG_VERSION;
  if (Number(version) !== CONFIG_VERSION) {
    throw broken(
      `has version ${quote(version)}; this Pigeon reads version ${CONFIG_VERSION}`,
      "Update Pigeon.",
    );
  }
  return content;
}

export function readConfig(path: string): Partial<Config> {
  const config: Record<string, unknown> = {};
  for (const [written, value] of Object.entries(readConfigFile(path))) {
    const key = configKeyFor(written);
    if (key && value !== null && value !== "")
      config[key] = parseSetting(key, value, `${written} in ${path}`);
  }
  return config;
}

/** Hand-edited files spell keys as `remoteURL` or `remote-url` too. */
export function configKeyFor(written: string): ConfigKey | undefined {
  return CONFIG_KEY_NAMES.find((key) => plainKey(key) === plainKey(written));
}

export function parseSetting(key: ConfigKey, value: unknown, place: string): unknown {
  const setting: Value = CONFIG_KEYS[key].value;
  const items = isList(setting) ? [value].flat() : [value];
  if (items.every((item) => typeof item === "string" || typeof item === "number")) {
    return within(place, () => setting.read(items.join(",")), "invalid_config");
  }
  throw new PigeonError("invalid_config", `${place}: expected text.`, "Put the value in double quotes.");
}
