import type { ArgsDef } from "citty";
import { invalid, type PigeonError, quote } from "../errors";
import { type Fields, flagOf, type Input, type Parsed, parseFields } from "../input/fields";
import { didYouMean } from "../suggest";
import type { Command } from "./command";

/** The words given for each argument, by its name on the command line. */
export type Words = Map<string, string[]>;

/**
 * Sorts `argv` by a citty definition. citty's own parser ignores unknown flags and stray words and
 * reads a bare `--note` as blank, and the `node:util` one is slow to load.
 */
export function readWords(argv: readonly string[], args: ArgsDef, usage: string): Words {
  const words: Words = new Map();
  const add = (name: string, word: string): unknown => words.set(name, [...(words.get(name) ?? []), word]);
  const flags = Object.keys(args).filter((name) => args[name]?.type !== "positional");
  const slots = Object.keys(args).filter((name) => args[name]?.type === "positional");
  const seeHelp = `See \`${usage} --help\`.`;
  let flagsEnded = false;

  for (let i = 0; i < argv.length; i++) {
    const word = argv[i] ?? "";
    const flag = flagsEnded ? null : asFlag(word);
    if (word === "--" && !flagsEnded) {
      flagsEnded = true;
    } else if (!flag) {
      const slot = slots.find((name) => !words.has(name) || args[name]?.valueHint === "...");
      if (slot === undefined) throw strayWord(word, flags, seeHelp);
      add(slot, word);
    } else if (!flags.includes(flag.name)) {
      const hint = slots.includes(flag.name)
        ? `${flag.name.toUpperCase()} takes no flag. `
        : didYouMean(flag.name, flags, "--") ||
          (slots.some((name) => name !== "id" && !words.has(name))
            ? "Put `--` before text that starts with a dash. "
            : "");
      throw invalid(`Unknown flag ${word.split("=")[0]} for \`${usage}\`.`, hint + seeHelp);
    } else if (args[flag.name]?.type === "boolean") {
      if (flag.value !== undefined) throw invalid(`--${flag.name} takes no value.`, seeHelp);
      words.set(flag.name, []);
    } else if (flag.value !== undefined) {
      add(flag.name, flag.value);
    } else {
      const next = argv[++i];
      if (
        next === undefined ||
        next === "--" ||
        (next.startsWith("--") && flags.includes(asFlag(next)?.name ?? ""))
      ) {
        const hint = `Write --${flag.name} VALUE, or --${flag.name}=VALUE if the value looks like a flag.`;
        throw invalid(`--${flag.name} needs a value.`, hint);
      }
      add(flag.name, next);
    }
  }
  return words;
}

export function parseWords<F extends Fields>(words: Words, source: Command<F>): Parsed<F> {
  const label = (key: string): string =>
    source.positional?.includes(key) ? key.toUpperCase() : `--${flagOf(source.fields, key)}`;
  const input: Record<string, unknown> = {};
  for (const [key, { type }] of Object.entries(source.fields)) {
    const given = words.get(flagOf(source.fields, key));
    if (!given) continue;
    const [first = ""] = given;
    if (type.form === "switch") input[key] = true;
    else if (type.form === "list" || type.form === "ids") input[key] = given;
    else if (given.length > 1) throw invalid(`${label(key)} was given more than once.`, "Give it once.");
    else input[key] = type.form === "number" && /^\s*-?\d+\s*$/.test(first) ? Number(first) : first;
  }
  return parseFields(source.fields, input as Input<F>, label);
}

/** Text such as "- fix it" or "--force is broken" cannot be a flag, so it needs no `--` before it. */
function asFlag(word: string): { name: string; value?: string } | null {
  if (word === "-h") return { name: "help" };
  const match = /^(--?)([a-zA-Z][\w-]*)(?:=(.*))?$/s.exec(word);
  if (!match) return null;
  const [, dashes, name = "", value] = match;
  return { name: dashes === "--" ? name : `-${name}`, value };
}

function strayWord(word: string, flags: readonly string[], seeHelp: string): PigeonError {
  const hint = flags.includes(word)
    ? `Did you mean \`--${word}\`? `
    : /^#?\d+$/.test(word)
      ? "Give one id at a time. "
      : "Quote text that has spaces. ";
  return invalid(`Unexpected argument ${quote(word)}.`, hint + seeHelp);
}
