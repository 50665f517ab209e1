/** Finds the files of a Backlog.md project, and splits each into its front matter and its text. */

import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { invalid, messageOf, within } from "../../errors";
import { listOf, looseRecord, parse } from "../../input/schema";
import { anyText } from "../../input/values";
import { byText, isRecord } from "../../lib/collections";
import { hasBytes } from "../../lib/file-system";
import type { SkipList } from "../../lib/skip-list";
import type { Placed } from "./records";
import { word } from "./tracker";

export interface TaskFile {
  folder: (typeof FOLDERS)[number];
  body: string;
  /** How many earlier files had the same id and date. */
  repeat: number;
  config: { project: string; prefix: string; first: string; statuses: string[] };
}

const FOLDERS = ["tasks", "completed", "drafts", "archive"] as const;
const FRONT_MATTER = /^\s*---[ \t]*\n([\s\S]*?)\n---[ \t]*(?:\n|$)/;
const CONFIG = looseRecord({
  optional: { project_name: anyText, task_prefix: anyText, default_status: word, statuses: listOf(word) },
});

/** `given` is the project, its `backlog` folder, or the `tasks` folder in that. */
export function backlogRecords(given: string, skipped: SkipList): Placed[] {
  const candidates = [
    join(given, "backlog"),
    join(given, ".backlog"),
    given,
    ...(basename(given) === "tasks" ? [dirname(given)] : []),
  ];
  const top = candidates.find((folder) => FOLDERS.some((name) => fs.existsSync(join(folder, name, "/"))));
  if (!top)
    throw invalid(
      "it is not a folder with Backlog.md's `tasks` in it.",
      "Name the project's `backlog` folder.",
    );
  const config = readConfig(top);
  const seen = new Map<string, number>();
  const paths = fs
    .readdirSync(top, { recursive: true, encoding: "utf8" })
    .filter((path) => /\.md$/i.test(path));
  // By number, with the archive last, since a task there may have handed its id on.
  const order = (path: string): string =>
    `${Number(path.startsWith("archive"))}${basename(path).replace(/\d+/g, (digits) => digits.padStart(9, "0"))}`;
  const sorted = paths.map((path) => ({ path, rank: order(path) })).sort(byText(({ rank }) => rank));
  return sorted.flatMap(({ path: place }) =>
    within(place, (): Placed | [] => {
      const folder = FOLDERS.find(
        (name) => place.split(/[/\\]/)[0] === name && !/milestones[/\\]/.test(place),
      );
      const text = folder ? textOf(join(top, place)) : "";
      const matter = FRONT_MATTER.exec(text);
      if (!folder || !matter) {
        if (folder && /^\s*---/.test(text)) throw invalid("its front matter has no closing ---.");
        skipped.add("file", "it is not a task", place);
        return [];
      }
      const fields = parseYaml(matter[1] ?? "");
      const identity = `${fields.id} ${fields.created_date}`.toLowerCase();
      const repeat = seen.get(identity) ?? 0;
      seen.set(identity, repeat + 1);
      return {
        place,
        value: { ...fields, file: { folder, body: text.slice(matter[0].length), repeat, config } },
      };
    }),
  );
}

function readConfig(top: string): TaskFile["config"] {
  const file = [
    join(top, "config.yml"),
    join(top, "config.yaml"),
    join(top, "..", "backlog.config.yml"),
  ].find(hasBytes);
  const given = file ? within(basename(file), () => parse(CONFIG, parseYaml(textOf(file)))) : {};
  const { project_name: project = "", task_prefix: prefix = "task", statuses = [] } = given;
  return {
    project,
    prefix: prefix.toLowerCase(),
    first: given.default_status ?? statuses[0] ?? "to_do",
    statuses,
  };
}

function textOf(path: string): string {
  const bytes = fs.readFileSync(path);
  if (!isUtf8(bytes)) throw invalid("it is not UTF-8 text.", "Save it as UTF-8 and try again.");
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
}

/** Backlog.md itself accepts a bare @name, which YAML does not; and as a number, the id 1.10 would be 1.1. */
function parseYaml(text: string): Record<string, unknown> {
  const quoted = text.replace(
    /^(?:assignee|reporter|id|dependencies|parent\w*):.*(?:\n\s*-.*)*/gim,
    (field) => field.replace(/(?<=[\s[,])(?:@[^\s,\]'"]+|\d+\.\d+)(?=\s*(?:[,\]]|$))/gm, '"$&"'),
  );
  let fields: unknown;
  try {
    fields = Bun.YAML.parse(quoted);
  } catch (error) {
    throw invalid(`its YAML is not valid: ${messageOf(error)}.`, "A value with a colon in it needs quotes.");
  }
  return isRecord(fields) ? fields : {};
}
