/** Agents type what other trackers taught them. Each such guess is refused with the command to run instead. */

import type { ArgsDef } from "citty";
import { OTHER_STATUS_NAMES } from "../commands/tasks/move-to";
import { invalid, type PigeonError, quote } from "../errors";
import { plainKey } from "../input/fields";
import { shellWord } from "../lib/shell-word";
import { type MoveName, type Priority, STATUSES, type Status } from "../model";

interface Guess {
  /** The words after the command that are neither flags nor their values. */
  operands: string[];
  /** The flags that Pigeon's commands share, with their values. */
  flags: string[];
}

const cancel = ({ operands }: Guess): string[] => ["cancel", ...(operands.length > 0 ? operands : ["ID"])];
const prerequisite = ({ operands: [verb = "add", ...rest] }: Guess): string[] => {
  const [id = "ID", other = "PREREQUISITE"] = /^#?\d/.test(verb) ? [verb, ...rest] : rest;
  if (["list", "tree", "show"].includes(verb)) return ["show", id];
  return ["update", id, ["remove", "rm"].includes(verb) ? "--remove-after" : "--add-after", other];
};

const COMMANDS: Record<string, (guess: Guess) => string[]> = {
  ready: () => ["list", "--ready"],
  next: () => ["claim"],
  delete: cancel,
  remove: cancel,
  rm: cancel,
  drop: cancel,
  dep: prerequisite,
  deps: prerequisite,
  assign: ({ operands }) => {
    const { ids = ["ID"], names = ["NAME"] } = Object.groupBy(operands, (word) =>
      /^#?\d+$/.test(word) ? "ids" : "names",
    );
    return ["update", ...ids, "--for", ...names.slice(0, 1)];
  },
  review: ({ operands: [id] }) => (id ? ["submit", id] : ["list", "--status", "review"]),
  accept: ({ operands: [id = "ID"] }) => ["done", id],
  approve: ({ operands: [id = "ID"] }) => ["done", id],
  reject: ({ operands: [id = "ID"] }) => ["reopen", id, "--note", "WHY"],
};

const FLAGS: Record<string, string> = {
  "--assignee": "--for",
  "--desc": "--description",
  "--body": "--description",
};

/** Numbers count as in Beads and P0 to P4, where the lowest is the most urgent. */
const PRIORITY_WORDS: Record<string, Priority> = {
  0: "urgent",
  1: "high",
  2: "normal",
  3: "low",
  4: "low",
  critical: "urgent",
  medium: "normal",
};
const STATUS_WORDS: Record<string, Status> = {
  ...OTHER_STATUS_NAMES,
  open: "pending",
  closed: "done",
  completed: "done",
};
const MOVE_WORDS: Record<Status, MoveName> = {
  pending: "release",
  claimed: "claim",
  blocked: "block",
  review: "submit",
  done: "done",
  cancelled: "cancel",
};
const KEPT_FLAGS = ["--by", "--note", "--intent", "--label", "--limit", "--json"];
const SWITCHES = ["--json", "--force", "-f", "--yes", "-y", "--all"];

export function hintForCommand(name: string, rest: readonly string[]): string | undefined {
  const guess = lookUp(COMMANDS, name.toLowerCase());
  const typed = split(rest);
  return guess && toRun([...guess(typed), ...typed.flags]);
}

/** The refusal for a command line that would be right in Pigeon's words, if this is one. */
export function refusalOfWords(
  usage: string,
  argv: readonly string[],
  args: ArgsDef,
): PigeonError | undefined {
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const words = argv.slice(0, end).flatMap((word) => /^(--[a-z]+)=(.*)$/s.exec(word)?.slice(1) ?? word);
  if (usage === "pigeon update" && words.includes("--status")) return refusalOfMove(words);
  const takes = (flag = ""): boolean => flag.startsWith("--") && Object.hasOwn(args, flag.slice(2));
  const foreign: string[] = [];
  const ours = words.map((word, index) => {
    const [flag = "", rename] = [words[index - 1], lookUp(FLAGS, word)];
    const translated = takes(rename) ? rename : takes(flag) ? translateValue(flag, word) : word;
    if (translated !== word) foreign.push(takes(rename) ? word : `${flag} ${quote(word)}`);
    return translated ?? word;
  });
  if (foreign.length === 0) return undefined;
  return invalid(
    `Pigeon has no ${foreign.join(" or ")}.`,
    toRun([...usage.split(" ").slice(1), ...ours, ...argv.slice(end)]),
  );
}

function refusalOfMove(words: readonly string[]): PigeonError {
  const given = plainKey(words[words.indexOf("--status") + 1] ?? "");
  const status = STATUSES.find((known) => known === given) ?? lookUp(STATUS_WORDS, given);
  const { operands, flags } = split(words);
  const ids = operands.length > 0 ? operands : ["ID"];
  const reason = status === "blocked" && !flags.includes("--note") ? ["--note", "WHY"] : [];
  const reopening = status === "pending" ? " For a closed task, use `pigeon reopen`." : "";
  return invalid(
    "`update` has no --status: each change of state has its own command.",
    status ? toRun([MOVE_WORDS[status], ...ids, ...reason, ...flags]) + reopening : "See `pigeon --help`.",
  );
}

function translateValue(flag: string, value: string): string {
  const translate = (item: string): string | undefined => {
    if (flag === "--priority") return lookUp(PRIORITY_WORDS, plainKey(item).replace(/^p(?=\d)/, ""));
    const isOurs = STATUSES.some((status) => status === plainKey(item));
    return flag === "--status" && !isOurs ? lookUp(STATUS_WORDS, plainKey(item)) : undefined;
  };
  return value
    .split(",")
    .map((item) => translate(item) ?? item)
    .join();
}

function split(words: readonly string[]): Guess {
  const guess: Guess = { operands: [], flags: [] };
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const isFlag = word.startsWith("-");
    const value = isFlag && !word.includes("=") && !SWITCHES.includes(word) ? rest.splice(0, 1) : [];
    if (!isFlag) guess.operands.push(word);
    else if (KEPT_FLAGS.includes(word.replace(/=.*/s, ""))) guess.flags.push(word, ...value);
  }
  return guess;
}

function lookUp<T>(table: Record<string, T>, key: string): T | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

function toRun(words: readonly string[]): string {
  return `Run \`pigeon ${words.map((word) => shellWord(word.length > 200 ? "TEXT" : word)).join(" ")}\`.`;
}
