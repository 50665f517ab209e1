import * as z from "zod/mini";
import { isBlank, isRecord, keysOf } from "../lib/collections";
import { invalid } from "../lib/errors";
import { expected } from "./parse";
import type { Value } from "./types";
import { coerce, text } from "./types";

/** Schemas for files, which people edit and other programs write. */

export type Shape = Record<string, Value>;

export const anyText = text("text", (value) => value.toWellFormed());
/** A key that is expected, and of no use. */
export const ignored = z.transform(() => undefined);

/** One item stands for a list of one. */
export function listOf<Out>(item: Value<Out>): Value<Out[]> {
  const asList = z.transform((given) =>
    (Array.isArray(given) ? given : [given]).map((one) => coerce(item, one)),
  );
  return z.pipe(asList, z.array(item));
}

/**
 * An object in which null and blank count as absent, and a key may be spelled in any case.
 * `onUnknown` hears of every other key that has a value.
 */
export function looseRecord<Optional extends Shape, Needed extends Shape = Record<never, Value>>(options: {
  needed?: Needed;
  optional: Optional;
  onUnknown?: (key: string) => void;
}): Value<Loose<Needed, Optional>> {
  const shape: Shape = { ...options.optional, ...options.needed };
  const keyFor = new Map(keysOf(shape).map((key) => [plainKey(key), key]));
  const tidy = z.transform((written): unknown => {
    if (!isRecord(written)) return written;
    const record: Record<string, unknown> = {};
    for (const spelling in written) {
      const given = written[spelling];
      if (given === null || given === "") continue;
      const key = Object.hasOwn(shape, spelling) ? spelling : keyFor.get(plainKey(spelling));
      if (key !== undefined) record[key] = coerce(shape[key] as Value, given);
      else if (!isBlank(given)) options.onUnknown?.(spelling);
    }
    return record;
  });
  const optionals = z.partial(z.object(options.optional)).shape;
  return z.pipe(tidy, z.object({ ...optionals, ...options.needed }, expected("an object"))) as Value<
    Loose<Needed, Optional>
  >;
}

export type Loose<Needed extends Shape, Optional extends Shape> = {
  [K in keyof Needed]: z.output<Needed[K]>;
} & {
  [K in Exclude<keyof Optional, keyof Needed>]?: z.output<Optional[K]>;
};

/** The same for `remoteURL`, `remote-url` and `remote_url`. */
export function plainKey(key: string): string {
  return key.replace(/[-_ ]/g, "").toLowerCase();
}

/** For a key that only some records must have. */
export function needed<T>(value: T | undefined, key: string, hint?: string): T {
  if (value !== undefined) return value;
  throw invalid(`${key} is missing.`, hint);
}
