import type { Selection } from "../db/queries";
import { integer, optional } from "../input/fields";

export const offset = optional(integer("n", 0, 1_000_000_000), "Skip this many, to get the next page");

/** Asks `select` for one more than the limit, to learn whether more follow. */
export function page<T>(options: Selection & { select: (range: Selection) => T[] }): {
  items: T[];
  more: boolean;
} {
  const { limit, offset, select } = options;
  const items = select({ limit: limit && limit + 1, offset });
  return { items, more: limit !== undefined && items.splice(limit).length > 0 };
}
