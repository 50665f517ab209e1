import type { ArgsDef } from "citty";
import { invalid, type PigeonError, quote } from "../errors";
import { coerce, type Fields, flagOf, type Input, isList, type Parsed, readFields } from "../input/fields";
import { didYouMean } from "../lib/suggest";

/** The words given for each one, by its name on the command line. */
export type Words = Record<string, string[]>;

/** The hint of a positional argument that takes all the remaining words. */
export const VARIADIC = "...";

/**
 * Sorts `argv` by a citty definition. citty's own parser accepts unknown flags and stray words, reads a
 * bare `--note` as blank, and drops values that start with `--no-`.
 */
export function readWords(argv: readonly string[], args: ArgsDef, usage: string): Words {
  const words = new Map<string, string[]>();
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
      const slot = slots.find((name) => !words.has(name) || args[name]?.valueHint === VARIADIC);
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
  return Object.fromEntries(words);
}

export function parseWords<F extends Fields>(
  words: Words,
  fields: F,
  positional: readonly string[],
): Parsed<F> {
  const label = (key: string): string =>
    positional.includes(key) ? key.toUpperCase() : `--${flagOf(fields, key)}`;
  const input: Record<string, unknown> = {};
  for (const [key, { value }] of Object.entries(fields)) {
    const given = words[flagOf(fields, key)];
    if (!given) continue;
    if (value.form === "switch") input[key] = true;
    else if (isList(value)) input[key] = given;
    else if (given.length > 1) throw invalid(`${label(key)} was given more than once.`, "Give it once.");
    else input[key] = coerce(value, given[0]);
  }
  return readFields(fields, input as Input<F>, label);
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
      ? "Give one id at a time, and a flag its numbers with commas, as in 1,2. "
      : "Quote text that has spaces. ";
  return invalid(`Unexpected argument ${quote(word)}.`, hint + seeHelp);
}
