import { and, desc } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import { among, type Selection, selectIds } from "../db/queries";
import { type Fields, type Parsed, required } from "../input/fields";
import * as values from "../input/values";
import { currentCursor } from "./events/activity";
import type { Context, Operation } from "./operation";
import { newestPage, page } from "./paging";

/** True in `more` when `limit` cut the list short. */
export type Listed<Key extends string, Item> = Record<Key, Item[]> & { more: boolean; cursor: number };

/** A list that may be too long to hold. `ids` settles what is in it, at one moment, and `part` reads some of that. */
export interface Listing<F extends Fields, Key extends string, Item, Name extends string = string>
  extends Operation<F, Listed<Key, Item>, Name> {
  key: Key;
  /** Its limit counts from the newest record, and it is still given oldest first. */
  fromNewest: boolean;
  ids: Operation<F, Listed<"ids", number>>;
  /** It leaves out what no longer belongs in the list. */
  part: Operation<Fields, { items: Item[] }>;
}

export function defineListing<
  F extends Fields,
  const Key extends string,
  Item extends { id: number },
  const Name extends string,
>(definition: {
  name: Name;
  summary: string;
  input: F;
  key: Key;
  table: SQLiteTable & { id: SQLiteColumn };
  fromNewest?: true;
  choose(call: Context & { input: Parsed<F> }): Selection;
  select(options: Context & Selection): Item[];
}): Listing<F, Key, Item, Name> {
  const { name, summary, input, key, table, fromNewest = false, choose, select } = definition;
  const common = { summary, input, writes: false };
  const listed = <K extends string, T>(
    as: K,
    call: Context & { input: Parsed<F> },
    read: (selection: Selection) => T[],
  ): Listed<K, T> => {
    const chosen = { ...choose(call), ...(fromNewest && { orderBy: desc(table.id) }) };
    const { items, more } = (fromNewest ? newestPage : page)({
      ...chosen,
      select: (range) => read({ ...chosen, ...range }),
    });
    return { [as]: items, more, cursor: currentCursor(call) } as Listed<K, T>;
  };
  return {
    ...common,
    name,
    key,
    fromNewest,
    run: (call) => listed(key, call, (selection) => select({ ...call, ...selection })),
    ids: {
      ...common,
      name: `${name}Ids`,
      run: (call) => listed("ids", call, (selection) => selectIds(call.db, table, selection)),
    },
    part: {
      ...common,
      name: `${name}Part`,
      input: { ...input, ids: required(values.ids, "Some of the ids") },
      run(context): { items: Item[] } {
        const ids = context.input.ids as values.Ref[];
        const { where } = choose({ ...context, input: context.input as Parsed<F> });
        const found = new Map<values.Ref, Item>(
          select({ ...context, where: and(among(table.id, ids), where) }).map((item) => [item.id, item]),
        );
        return { items: ids.flatMap((id) => found.get(id) ?? []) };
      },
    },
  };
}
