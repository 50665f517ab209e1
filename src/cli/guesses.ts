import type { ArgsDef } from "citty";
import { OTHER_STATUS_NAMES } from "../commands/tasks/move-to";
import { invalid, type PigeonError, quote } from "../errors";
import { plainKey } from "../input/fields";
import { shellWord } from "../lib/shell-word";
import { type Priority, STATUSES, type Status } from "../model";

/** Agents type what other trackers taught them. Each such guess is refused with the command to run instead. */

interface Guess {
  /** The words that are no flags, after the command. */
  operands: string[];
  /** The flags, with all that follows the first of them. */
  flags: string[];
}

const cancel = ({ operands }: Guess): string[] => ["cancel", ...(operands.length > 0 ? operands : ["ID"])];
const prerequisite = ({ operands: [verb = "add", ...rest] }: Guess): string[] => {
  const [id = "ID", other = "PREREQUISITE"] = /^#?\d/.test(verb) ? [verb, ...rest] : rest;
  if (["list", "tree", "show"].includes(verb)) return ["show", id];
  return ["update", id, ["remove", "rm"].includes(verb) ? "--remove-after" : "--add-after", other];
};

const COMMANDS: Record<string, (guess: Guess) => string[]> = {
  ready: ({ flags }) => ["list", "--ready", ...flags],
  next: ({ flags }) => ["claim", ...flags],
  delete: cancel,
  remove: cancel,
  rm: cancel,
  drop: cancel,
  dep: prerequisite,
  deps: prerequisite,
  assign: ({ operands: [id = "ID", name = "NAME"] }) => ["update", id, "--for", name],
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
const MOVE_WORDS: Record<Status, string[]> = {
  pending: ["release"],
  claimed: ["claim"],
  blocked: ["block", "--note", "WHY"],
  review: ["submit"],
  done: ["done"],
  cancelled: ["cancel"],
};

export function hintForCommand(name: string, rest: readonly string[]): string | undefined {
  const guess = lookUp(COMMANDS, name.toLowerCase());
  return guess && toRun(guess(split(rest)));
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
  const [move, ...flags] = status ? MOVE_WORDS[status] : [];
  const [id = "ID"] = split(words).operands;
  const name = words.includes("--by") ? words.slice(words.indexOf("--by")).slice(0, 2) : [];
  const reopening = status === "pending" ? ` For a closed task, run \`pigeon reopen ${shellWord(id)}\`.` : "";
  return invalid(
    "`update` has no --status: each change of state has its own command.",
    move ? toRun([move, id, ...flags, ...name]) + reopening : "See `pigeon --help`.",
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
  const firstFlag = words.findIndex((word) => word.startsWith("-"));
  const end = firstFlag < 0 ? words.length : firstFlag;
  return { operands: words.slice(0, end), flags: words.slice(end) };
}

function lookUp<T>(table: Record<string, T>, key: string): T | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

function toRun(words: readonly string[]): string {
  return `Run \`pigeon ${words.map((word) => shellWord(word.length > 200 ? "TEXT" : word)).join(" ")}\`.`;
}
