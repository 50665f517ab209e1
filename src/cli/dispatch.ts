import type { CommandDef, ParsedArgs } from "citty";
import { invalid, quote } from "../errors";
import { didYouMean } from "../lib/suggest";
import { readWords } from "./arguments";
import { printReport, resolved } from "./command";
import { root } from "./root";

const LEADING_FLAGS = ["--json", "--help", "-h"];

/**
 * Runs one command line on the citty tree, and returns its exit code. citty's own runner would use its
 * lax parser, print errors to stdout and always exit 1.
 */
export async function dispatch(argv: readonly string[], json: boolean): Promise<number> {
  const { cmd, usage, rawArgs } = await findCommand(argv);
  const args = await resolved(cmd.args);
  const context = { cmd, rawArgs, args: {} as ParsedArgs, data: { json } };
  try {
    if (cmd.run) context.args = readWords(rawArgs, args, usage) as ParsedArgs;
    if (!context.args.help) await cmd.setup?.(context);
  } catch (error) {
    throw (await import("./guesses")).refusalOfWords(usage, rawArgs, args) ?? error;
  }
  if (cmd.run && !context.args.help) return cmd.run(context);
  return printReport(await (await import("./help")).helpReport(cmd, usage), json);
}

async function findCommand(
  argv: readonly string[],
): Promise<{ cmd: CommandDef; usage: string; rawArgs: string[] }> {
  const rawArgs = argv[0] === "help" ? ["--help", ...argv.slice(1)] : [...argv];
  let cmd = root;
  let usage = "pigeon";
  while (cmd.subCommands) {
    const position = rawArgs.findIndex((word) => !LEADING_FLAGS.includes(word));
    if (position < 0) break;
    const [word = ""] = rawArgs.splice(position, 1);
    const name = cmd === root && (word === "--version" || word === "-v") ? "version" : word;
    const members = await resolved(cmd.subCommands);
    if (!Object.hasOwn(members, name)) {
      const guessed = cmd === root && (await import("./guesses")).hintForCommand(word, rawArgs);
      const hint = word.startsWith("-")
        ? "Flags go after the command. "
        : didYouMean(word, Object.keys(members), `${usage} `);
      throw invalid(`Unknown command ${quote(word)}.`, guessed || `${hint}See \`${usage} --help\`.`);
    }
    cmd = await resolved(members[name]);
    usage += ` ${name}`;
  }
  return { cmd, usage, rawArgs };
}
