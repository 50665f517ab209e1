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
  const words = cmd.run && readWords(rawArgs, await resolved(cmd.args), usage);
  if (!words || words.help) return printReport(await (await import("./help")).helpReport(cmd, usage), json);
  const context = { cmd, rawArgs, args: words as ParsedArgs, data: { json } };
  await cmd.setup?.(context);
  return cmd.run?.(context);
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
      const hint = word.startsWith("-")
        ? "Flags go after the command. "
        : didYouMean(word, Object.keys(members), `${usage} `);
      throw invalid(`Unknown command ${quote(word)}.`, `${hint}See \`${usage} --help\`.`);
    }
    cmd = await resolved(members[name]);
    usage += ` ${name}`;
  }
  return { cmd, usage, rawArgs };
}
