import type { Selection } from "../db/queries";
import { integer, optional } from "../input/fields";

export const offset = optional(integer("n", 0, 1_000_000_000), "Skip this many, to get the next page");

export type Page<T> = { items: T[]; more: boolean };
type Paged<T> = Selection & { select: (range: Selection) => T[] };

/** A page counted from the newest record, and returned oldest first. */
export function newestPage<T>(options: Paged<T>): Page<T> {
  const { items, more } = page(options);
  return { items: items.reverse(), more };
}

/** Asks `select` for one more than the limit, to learn whether more follow. */
export function page<T>(options: Paged<T>): Page<T> {
  const { limit, offset, select } = options;
  const items = select({ limit: limit && limit + 1, offset });
  return { items, more: limit !== undefined && items.splice(limit).length > 0 };
}
