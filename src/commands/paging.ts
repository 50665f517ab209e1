import { optional } from "../input/fields";
import { integer } from "../input/types";

export const offset = optional(integer("n", 0, 1_000_000_000), "Skip this many, to get the next page");

export interface Paging {
  limit?: number;
  offset?: number;
}

/** Asks `select` for one more than the limit, to learn whether more follow. */
export function page<T>(options: Paging & { select: (range: Paging) => T[] }): { items: T[]; more: boolean } {
  const { limit, offset, select } = options;
  const items = select({ limit: limit && limit + 1, offset });
  return { items, more: limit !== undefined && items.splice(limit).length > 0 };
}
