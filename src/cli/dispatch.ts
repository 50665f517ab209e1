import { invalid, messageOf, PigeonError, quote } from "../errors";
import { by } from "../input/values";
import { detectScreen } from "../output/screen";
import { STDOUT, toJson, writeLines } from "../output/stream";
import { didYouMean } from "../suggest";
import { parseWords, readWords } from "./arguments";
import { type Command, type Group, type Report, toCitty } from "./command";
import { root } from "./root";
import { Session } from "./session";

const LEADING_FLAGS = ["--json", "--help", "-h"];

/** Runs one command line and returns its exit code. */
export async function dispatch(argv: readonly string[], json: boolean): Promise<number> {
  const { target, usage, rest } = await findCommand(argv);
  if ("commands" in target) return print(await helpFor(target, usage), json);

  const words = readWords(rest, toCitty(usage, target).args, usage);
  if (words.has("help")) return print(await helpFor(target, usage), json);
  const args = parseWords(words, target);
  const session = new Session({
    json,
    overrides: target.fields.by === by ? args : { ...args, by: undefined },
  });
  try {
    const report = await target.run({ args, session });
    return report ? await print(report, json) : 0;
  } finally {
    session.close();
  }
}

async function findCommand(
  argv: readonly string[],
): Promise<{ target: Command | Group; usage: string; rest: string[] }> {
  const rest = argv[0] === "help" ? ["--help", ...argv.slice(1)] : [...argv];
  let target: Command | Group = root;
  let usage = "pigeon";
  while ("commands" in target) {
    const position = rest.findIndex((word) => !LEADING_FLAGS.includes(word));
    if (position < 0) break;
    const [word = ""] = rest.splice(position, 1);
    const name: string = target === root && (word === "--version" || word === "-v") ? "version" : word;
    const load: Group["commands"][string] | undefined = Object.hasOwn(target.commands, name)
      ? target.commands[name]
      : undefined;
    if (!load) {
      const hint = word.startsWith("-")
        ? "Flags go after the command. "
        : didYouMean(word, Object.keys(target.commands), `${usage} `);
      throw invalid(`Unknown command ${quote(word)}.`, `${hint}See \`${usage} --help\`.`);
    }
    target = await load();
    usage += ` ${name}`;
  }
  return { target, usage, rest };
}

async function helpFor(target: Command | Group, usage: string): Promise<Report> {
  return (await import("./help")).helpReport(target, usage);
}

async function print(report: Report, json: boolean): Promise<number> {
  const lines = json ? [toJson(report.data)] : report.lines(await detectScreen());
  const delivered = await writeLines(STDOUT, lines).catch(async (error: unknown) => {
    await report.undelivered?.();
    throw new PigeonError(
      "storage",
      `The command ran, but its output was lost: ${messageOf(error)}.`,
      "`pigeon log` shows what it did.",
    );
  });
  if (!delivered) await report.undelivered?.();
  return report.exitCode ?? 0;
}
