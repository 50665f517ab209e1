import * as z from "zod/mini";
import { invalid, quote } from "../errors";
import { didYouMean } from "../suggest";
import { type Fields, type Form, type Input, isRecord } from "./fields";

/** Zod guards the borders where JSON arrives untyped. Inside, the compiler already knows the shapes. */

const id = z.union([z.int(), z.string()]);

const commit = z.strictObject({
  hash: z.string(),
  identity: z.string(),
  author: z.string(),
  authoredAt: z.iso.datetime({ precision: 3 }),
  subject: z.string(),
  tasks: z.array(z.int()),
});

const FORMS: Record<Form, { schema: z.ZodMiniType; expected: string }> = {
  text: { schema: z.string(), expected: "text" },
  clearable: { schema: z.nullable(z.string()), expected: "text or null" },
  id: { schema: id, expected: "an id or a uid" },
  number: { schema: z.int(), expected: "a whole number" },
  switch: { schema: z.boolean(), expected: "true or false" },
  list: { schema: z.union([z.array(z.string()), z.string()]), expected: "text or a list of texts" },
  ids: { schema: z.union([z.array(id), id]), expected: "an id or a list of ids" },
  commits: { schema: z.array(commit), expected: "a list of commits" },
  object: { schema: z.looseObject({}), expected: "an object" },
};

const schemas = new WeakMap<Fields, z.ZodMiniType>();

/** The strict Zod object for an operation's fields, with their descriptions. */
export function schemaOf(fields: Fields): z.ZodMiniType {
  let schema = schemas.get(fields);
  if (!schema) {
    const shape = Object.entries(fields).map(([key, { type, about, required }]) => {
      const described = FORMS[type.form].schema.check(z.describe(about));
      return [key, required ? described : z.optional(described)];
    });
    schema = z.strictObject(Object.fromEntries(shape));
    schemas.set(fields, schema);
  }
  return schema;
}

export function checkShape<F extends Fields>(fields: F, input: unknown): Input<F> {
  const [issue] = schemaOf(fields).safeParse(input).error?.issues.toReversed() ?? [];
  if (!issue) return input as Input<F>;
  if (issue.code === "unrecognized_keys" && issue.path.length === 0) {
    const [key = ""] = issue.keys;
    const known = Object.keys(fields);
    throw invalid(
      `Unknown field ${quote(key)}.`,
      `${didYouMean(key, known)}Fields: ${known.join(", ") || "none"}.`,
    );
  }
  const key = String(issue.path[0]);
  const field = fields[key];
  if (!field || !isRecord(input)) throw invalid(`Expected an object, got ${quote(input)}.`);
  const problem =
    key in input ? `: expected ${FORMS[field.type.form].expected}, got ${quote(input[key])}` : " is missing";
  throw invalid(`${key}${problem}.`, `${field.about}.`);
}
