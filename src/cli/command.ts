import { type ArgDef, type ArgsDef, type CommandDef, defineCommand } from "citty";
import type { Operation } from "../commands/operation";
import { type Field, type Fields, flagOf, optional, type Parsed } from "../input/fields";
import { toggle } from "../input/types";
import type { Screen } from "../output/screen";
import type { Session } from "./session";

/** What a command has to show: `data` under --json, `lines` otherwise. */
export interface Report {
  data: object;
  lines: (screen: Screen) => string[];
  exitCode?: number;
  /** Runs if nobody was left to read the report. */
  undelivered?: () => Promise<void>;
}

/** The command-line face of an operation. Its flags are the operation's own fields. */
export interface Command<F extends Fields = Fields> {
  summary: string;
  /** Whole command lines; help shows them first. */
  examples: string[];
  fields: F;
  /** The fields given without a flag, in order. */
  positional?: readonly string[];
  /** Null from a command that prints as it goes. */
  run(options: { args: Parsed<F>; session: Session }): Promise<Report | null>;
}

export interface Group {
  summary: string;
  examples: string[];
  commands: Record<string, () => Command | Promise<Command | Group>>;
}

const GLOBAL_FIELDS = {
  json: optional(toggle, "Print one JSON object"),
  help: optional(toggle, "Show this help"),
};

export function command<F extends Fields>(
  definition: Command<F> & { positional?: readonly (keyof F)[] },
): Command<F> {
  return definition;
}

export function group(summary: string, members: Record<string, Command>): Group {
  return {
    summary,
    examples: Object.values(members).flatMap((member) => member.examples.slice(0, 1)),
    commands: Object.fromEntries(Object.entries(members).map(([name, member]) => [name, () => member])),
  };
}

/** A command that calls one operation and shows its result. */
export function simpleCommand<F extends Fields, Result extends object>(
  operation: Operation<F, Result>,
  face: {
    examples: string[];
    positional?: readonly (keyof F & string)[];
    lines: (result: Result, screen: Screen) => string[];
  },
): Command<F> {
  return {
    summary: operation.summary,
    examples: face.examples,
    fields: operation.input,
    positional: face.positional,
    async run({ args, session }): Promise<Report> {
      const data = await session.call(operation, args);
      return { data, lines: (screen) => face.lines(data, screen) };
    },
  };
}

/** The citty definition that argument checking, help and completion all read. */
export function toCitty(name: string, source: Command): CommandDef & { args: ArgsDef } {
  const args: ArgsDef = {};
  for (const [key, field] of Object.entries<Field>({ ...source.fields, ...GLOBAL_FIELDS })) {
    args[flagOf(source.fields, key)] = toArg(field, source.positional?.includes(key) ?? false);
  }
  return { ...defineCommand({ meta: { name, description: source.summary } }), args };
}

function toArg(field: Field, positional: boolean): ArgDef {
  const common = {
    description: field.type.repeats ? `${field.about} (repeatable)` : field.about,
    required: field.required,
  };
  if (positional)
    return { ...common, type: "positional", ...(field.type.form === "list" && { valueHint: "..." }) };
  if (field.type.form === "switch") return { ...common, type: "boolean" };
  return { ...common, type: "string", valueHint: field.type.placeholder };
}
