/** Zod checks whatever arrives untyped: a request, a tool call or a file. The schemas derive from the values. */

import * as z from "zod/mini";
import { invalid, PigeonError, quote } from "../errors";
import { isBlank, isRecord, keysOf, recordFrom } from "../lib/collections";
import { didYouMean } from "../lib/suggest";
import { coerce, type Fields, type Form, type Parsed, plainKey, type Value } from "./fields";
import * as values from "./values";

/** A declared value, or a schema made of them. */
export type Part = Value | z.ZodMiniType;
export type Shape = Record<string, Part>;
type Out<P> = P extends Value<infer Read> ? Read : z.output<P>;
export type Loose<Optional extends Shape, Needed extends Shape = Record<never, Part>> = {
  [K in keyof Needed]: Out<Needed[K]>;
} & {
  [K in Exclude<keyof Optional, keyof Needed>]?: Out<Optional[K]>;
};

const id = z.union([z.int(), z.string()], expected("an id or a uid"));
const texts = z.union([z.array(z.string()), z.string()], expected("text or a list of texts"));

/** Where a form allows several types, the first is the one that MCP advertises. */
const FORMS: Record<Form, z.ZodMiniType> = {
  text: z.string(expected("text")),
  clearable: z.nullable(z.string(expected("text or null"))),
  id,
  textOrId: z.union([z.string(), z.int(), z.null()], expected("text or a number")),
  number: z.int(expected("a whole number")),
  switch: z.boolean(expected("true or false")),
  list: texts,
  repeated: texts,
  ids: z.union([z.array(id), id], expected("an id or a list of ids")),
  plan: z.lazy(() => {
    const { points, itemNumbers } = values;
    return looseRecord({
      optional: { steps: points, acceptance: points, stepsDone: itemNumbers, acceptanceDone: itemNumbers },
    });
  }),
};

/** A key of a file that is expected, and of no use. */
export const ignored = z.transform(() => undefined);

const schemas = new WeakMap<Fields, z.ZodMiniType>();

/** Zod's option for a value of the wrong type. */
export function expected(what: string): { error: (issue: { input?: unknown }) => string } {
  return { error: ({ input }) => `expected ${what}, got ${quote(input)}.` };
}

/** A value's form, and then its `read`, whose refusal becomes a Zod issue. */
export function zodOf<P extends Part>(part: P): z.ZodMiniType<Out<P>> {
  if (!("form" in part)) return part as z.ZodMiniType<Out<P>>;
  const read = z.transform((input, context) => {
    try {
      return part.read(input);
    } catch (error) {
      if (!(error instanceof PigeonError)) throw error;
      context.issues.push({ code: "custom", input, message: error.message, params: { hint: error.hint } });
      return z.NEVER;
    }
  });
  return z.pipe(typeof part.form === "string" ? FORMS[part.form] : part.form, read) as z.ZodMiniType<Out<P>>;
}

/** The strict object that holds these fields, with their descriptions. */
export function schemaOf(fields: Fields): z.ZodMiniType {
  if (!schemas.has(fields)) {
    const shape = Object.entries(fields).map(([key, { value, about, required }]) => {
      const described = about ? zodOf(value).check(z.describe(about)) : zodOf(value);
      return [key, required ? described : z.optional(described)];
    });
    schemas.set(fields, z.strictObject(Object.fromEntries(shape)));
  }
  return schemas.get(fields) as z.ZodMiniType;
}

export function parseFields<F extends Fields>(fields: F, input: unknown): Parsed<F> {
  if (!isRecord(input)) throw invalid(`Expected an object, got ${quote(input)}.`);
  return parse(schemaOf(fields), input, fields) as Parsed<F>;
}

/** In a file, one item stands for a list of one. */
export function listOf<P extends Part>(item: P): z.ZodMiniType<Out<P>[]> {
  const asList = z.transform((given): unknown[] =>
    [given].flat().map((one) => ("form" in item ? coerce(item, one) : one)),
  );
  return z.pipe(asList, z.array(zodOf(item)));
}

/**
 * An object as people edit it: null and blank count as absent, and a key may be spelled in any case.
 * `onUnknown` hears of every other key that has a value.
 */
export function looseRecord<Optional extends Shape, Needed extends Shape = Record<never, Part>>(options: {
  needed?: Needed;
  optional: Optional;
  onUnknown?: (key: string) => void;
}): z.ZodMiniType<Loose<Optional, Needed>> {
  const parts: Shape = { ...options.optional, ...options.needed };
  const keyFor = new Map(keysOf(parts).map((key) => [plainKey(key), key]));
  const tidy = z.transform((written): unknown => {
    if (!isRecord(written)) return written;
    const record: Record<string, unknown> = {};
    for (const spelling in written) {
      const given = written[spelling];
      if (given === null || given === "") continue;
      const key = Object.hasOwn(parts, spelling) ? spelling : keyFor.get(plainKey(spelling));
      const part = key && parts[key];
      if (part) record[key] = "form" in part ? coerce(part, given) : given;
      else if (!isBlank(given)) options.onUnknown?.(spelling);
    }
    return record;
  });
  const shape = recordFrom(keysOf(parts), (key) =>
    options.needed?.[key] ? zodOf(options.needed[key]) : z.optional(zodOf(parts[key] as Part)),
  );
  return z.pipe(tidy, z.object(shape, expected("an object"))) as z.ZodMiniType<Loose<Optional, Needed>>;
}

/** For a key that only some records must have. */
export function needed<T>(value: T | undefined, key: string, hint?: string): T {
  if (value !== undefined) return value;
  throw invalid(`${key} is missing.`, hint);
}

/** Fails with one error, which names the place and the cause. `fields` supply the hints. */
export function parse<T>(schema: z.ZodMiniType<T>, value: unknown, fields: Fields = {}): T {
  const result = z.safeParse(schema, value, { reportInput: true });
  if (result.success) return result.data;
  // A misspelt key explains a missing one, and so may a bad value.
  const rank = ({ code, input }: z.core.$ZodIssue): number =>
    code === "unrecognized_keys" ? 0 : input === undefined ? 2 : 1;
  const issue = result.error.issues.reduce((first, next) => (rank(next) < rank(first) ? next : first));
  if (issue.code === "unrecognized_keys" && issue.path.length === 0) {
    const [[key = ""], known] = [issue.keys, Object.keys(fields)];
    throw invalid(
      `Unknown field ${quote(key)}.`,
      `${didYouMean(key, known)}Fields: ${known.join(", ") || "none"}.`,
    );
  }
  const place = z.core.toDotPath(issue.path);
  const about = fields[String(issue.path[0])]?.about;
  const hint = issue.code === "custom" ? issue.params?.hint : about && `${about}.`;
  throw invalid(
    issue.input === undefined ? `${place} is missing.` : place ? `${place}: ${issue.message}` : issue.message,
    hint,
  );
}
