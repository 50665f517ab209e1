import { type ParseError, parse } from "jsonc-parser";
import { projectKey } from "../../config/connections";
import type { Paths } from "../../config/settings";
import { readText } from "../../lib/file-system";
import type { AgentName } from "../../model";
import { LAYOUTS, settingIn } from "./plan";

/** What in the agent's own settings keeps the connection from working. `setup` changes none of it. */
export function obstaclesFor(agent: AgentName, paths: Paths): string[] {
  const { settingsFile, hooksFile, allowsComments, obstacles } = LAYOUTS[agent]();
  const found = obstacles((...path) => settingIn(settingsFile, path), projectKey(paths));
  const errors: ParseError[] = [];
  parse(readText(hooksFile), errors, { disallowComments: !allowsComments, allowEmptyContent: true });
  const strict = allowsComments ? "trailing commas" : "comments or trailing commas";
  return [
    ...found.flatMap((text) => (text ? `${settingsFile}: ${text}` : [])),
    ...(errors.length > 0 ? [`${hooksFile} will not load unless it is valid JSON, with no ${strict}.`] : []),
  ];
}
