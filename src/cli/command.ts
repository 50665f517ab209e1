import { type ArgDef, type ArgsDef, type CommandDef, defineCommand, type Resolvable } from "citty";
import { Session } from "../client/session";
import type { Operation } from "../commands/operation";
import { detectAgent } from "../config/agent";
import { fromProjectTop } from "../config/project-paths";
import type { Settings } from "../config/settings";
import { messageOf, PigeonError, within } from "../errors";
import { type Field, type Fields, flagOf, isList, optional, type Parsed, toggle } from "../input/fields";
import { toJson } from "../lib/json";
import { shellWord } from "../lib/shell-word";
import { detectScreen, type Screen } from "../output/screen";
import { notify, STDOUT, write } from "../output/stream";
import { plural } from "../output/text";
import { parseWords, VARIADIC, type Words } from "./arguments";

declare module "citty" {
  interface CommandMeta {
    /** Whole command lines; help shows them first. */
    examples?: string[];
  }
}

/** What a command has to show: `data` under --json, `lines` otherwise. */
export interface Report {
  data: object;
  lines: (screen: Screen) => string[];
  exitCode?: number;
  /** Runs if nobody was left to read the report. */
  undelivered?: () => Promise<void>;
}

interface Face<F extends Fields> {
  examples: string[];
  /** The fields given without a flag, in order. */
  positional?: readonly (keyof F & string)[];
}

const GLOBAL_FIELDS = {
  json: optional(toggle, "Print one JSON object"),
  help: optional(toggle, "Show this help"),
};

/** A citty command whose arguments are these fields. `run` gives null if it has printed as it went. */
export function command<F extends Fields>(
  definition: Face<F> & {
    summary: string;
    fields: F;
    /** It acts for whoever uses it later, and so not for an agent that happens to start it. */
    detectsNoAgent?: true;
    run(options: { args: Parsed<F>; session: Session; json: boolean }): Promise<Report | null>;
  },
): CommandDef {
  const { summary, examples, fields, positional = [], detectsNoAgent, run } = definition;
  return defineCommand({
    meta: { description: summary, examples },
    args: (): ArgsDef =>
      Object.fromEntries(
        Object.entries<Field>({ ...fields, ...GLOBAL_FIELDS }).map(([key, field]) => [
          flagOf(fields, key),
          toArg(field, positional.includes(key)),
        ]),
      ),
    async setup({ args, data }): Promise<void> {
      const piped = Object.values(args).flat().includes("-");
      const words = piped
        ? await (await import("./input-file")).withStdin(args as Words, fields)
        : (args as Words);
      for (const [key, { value }] of Object.entries<Field>(fields)) {
        const [flag, typed] = [flagOf(fields, key), value.inProject && words[flagOf(fields, key)]];
        if (typed) words[flag] = within(`--${flag}`, () => fromProjectTop(typed, process.cwd()));
      }
      data.args = parseWords(words, fields, positional);
    },
    async run({ data }): Promise<number> {
      const { args, json }: { args: Parsed<F>; json: boolean } = data;
      const overrides = fields.by?.role === "caller" ? args : { ...args, by: undefined };
      const session = new Session({
        overrides,
        agent: detectsNoAgent ? null : detectAgent(),
        onNotice: notify,
      });
      try {
        const report = await run({ args, session, json });
        if (!report) return 0;
        const exitCode = await printReport(report, json);
        if (session.unread > 0) notify(unreadLine(session));
        return exitCode;
      } finally {
        session.close();
      }
    },
  });
}

/** A command that calls one operation and shows its result. */
export function simpleCommand<F extends Fields, Result extends object>(
  operation: Operation<F, Result>,
  {
    lines,
    ...face
  }: Face<F> & {
    lines: (result: Result, screen: Screen, call: { args: Parsed<F>; settings: Settings }) => string[];
  },
): CommandDef {
  return command({
    ...face,
    summary: operation.summary,
    fields: operation.input,
    async run({ args, session }): Promise<Report> {
      const data = await session.call(operation, args);
      const settings = session.settings();
      return { data, lines: (screen) => lines(data, screen, { args, settings }) };
    },
  });
}

export function group(description: string, subCommands: Record<string, CommandDef>): CommandDef {
  return defineCommand({ meta: { description }, subCommands });
}

/** Any part of a citty definition may be given as a function or a promise. */
export async function resolved<T extends object>(part: Resolvable<T> | undefined): Promise<T> {
  return (await (typeof part === "function" ? (part as () => T)() : part)) ?? ({} as T);
}

/** Returns the exit code. */
export async function printReport(report: Report, json: boolean): Promise<number> {
  const lines = json ? [toJson(report.data)] : report.lines(await detectScreen());
  let delivered = false;
  try {
    delivered = deliver(lines.map((line) => `${line}\n`).join(""));
  } finally {
    if (!delivered) await report.undelivered?.();
  }
  return report.exitCode ?? 0;
}

/** False when the reader has gone. */
export function deliver(text: string): boolean {
  try {
    return write(STDOUT, text);
  } catch (error) {
    const message = `The command ran, but its output was lost: ${messageOf(error)}.`;
    throw new PigeonError("storage", message, "`pigeon log` shows what it did.");
  }
}

function unreadLine(session: Session): string {
  const { value, source } = session.settings().by;
  const name = source === "flag" && value ? ` --by ${shellWord(value)}` : "";
  return `You have ${plural(session.unread, "unread mention")}: pigeon inbox${name}`;
}

function toArg({ value, about, blank, required }: Field, positional: boolean): ArgDef {
  const { form, placeholder } = value;
  const common = {
    description:
      about +
      (blank ? `; blank for ${blank}` : "") +
      (form === "repeated" ? " (repeatable)" : value.long ? "; - for stdin" : ""),
    required,
  };
  if (positional) return { ...common, type: "positional", ...(isList(value) && { valueHint: VARIADIC }) };
  return form === "switch"
    ? { ...common, type: "boolean" }
    : { ...common, type: "string", valueHint: placeholder };
}
