import * as z from "zod/mini";
import { invalid, PigeonError, quote } from "../lib/errors";
import { didYouMean } from "../lib/suggest";

type Issue = z.core.$ZodIssue;

/** Zod's option for a value of the wrong type. */
export function expected(what: string): { error: (issue: { input?: unknown }) => string } {
  return { error: ({ input }) => `expected ${what}, got ${quote(input)}.` };
}

/** `shape`, and then `read`, which normalises the value or throws an error that names the cause. */
export function reading<In, Shaped, Out>(
  shape: z.ZodMiniType<Shaped, In>,
  read: (value: Shaped) => Out,
): z.ZodMiniType<Out, In> {
  const transform = z.transform((input: Shaped, context): Out => {
    try {
      return read(input);
    } catch (error) {
      if (!(error instanceof PigeonError)) throw error;
      context.issues.push({ code: "custom", input, message: error.message, params: { hint: error.hint } });
      return z.NEVER;
    }
  });
  return z.pipe(shape, transform) as z.ZodMiniType<Out, In>;
}

export interface Naming {
  /** A key as the caller wrote it. */
  label?: (key: string) => string;
  /** What to say of a key that is missing or has the wrong type. */
  advice?: (key: string, missing: boolean) => string | undefined;
  /** The keys that a strict object accepts. */
  known?: readonly string[];
}

/** Fails with one error, which names the place and the cause. */
export function parse<Out>(schema: z.ZodMiniType<Out>, value: unknown, naming: Naming = {}): Out {
  const result = z.safeParse(schema, value, { reportInput: true });
  if (result.success) return result.data;
  // A misspelt key explains a missing one, and so may a bad value.
  const rank = (issue: Issue): number => (issue.code === "unrecognized_keys" ? 0 : isMissing(issue) ? 2 : 1);
  throw explain(
    result.error.issues.reduce((first, next) => (rank(next) < rank(first) ? next : first)),
    naming,
  );
}

function explain(issue: Issue, { label = String, advice, known = [] }: Naming): PigeonError {
  const [key, ...deeper] = issue.path;
  if (issue.code === "unrecognized_keys" && key === undefined) {
    const [unknown = ""] = issue.keys;
    return invalid(
      `Unknown field ${quote(unknown)}.`,
      `${didYouMean(unknown, known)}Fields: ${known.join(", ") || "none"}.`,
    );
  }
  const ownHint = issue.code === "custom" ? issue.params?.hint : undefined;
  if (key === undefined) return invalid(issue.message, ownHint);
  const place =
    label(String(key)) +
    deeper.map((step) => (typeof step === "number" ? `[${step}]` : `: ${String(step)}`)).join("");
  const missing = isMissing(issue);
  return invalid(
    missing ? `${place} is missing.` : `${place}: ${issue.message}`,
    issue.code === "custom" ? ownHint : advice?.(String(key), missing),
  );
}

function isMissing(issue: Issue): boolean {
  return issue.input === undefined;
}
