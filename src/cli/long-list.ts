/** Prints a list of any length in the same memory. No transaction is open while it waits for its reader. */

import type { Session } from "../client/session";
import type { Listing } from "../commands/listing";
import type { Fields, Parsed } from "../input/fields";
import { batchesOf } from "../lib/collections";
import { toJson } from "../lib/json";
import { detectScreen, type Screen, UNSTYLED } from "../output/screen";
import { notify } from "../output/stream";
import { deliver } from "./command";

/** A list up to this long is read in one call, and a longer one in pages. */
const WHOLE = 2500;
const PAGE = 500;
/** An agent pays for every row on every later turn. */
const FOR_AGENTS = { upTo: 500, shown: 100 };

export interface ListView<Item> {
  /** What `--json` gives for an item, if not all of it. */
  toJson?: (item: Item) => object;
  /** The few of these items that decide the layout, which must be settled before the first line. */
  widest?: (items: Item[], screen: Screen) => Item[];
  /** `sample` has the widest of the whole list. A list with no items has one page, which is empty. */
  lines(page: { items: Item[]; sample: Item[]; isFirst: boolean }, screen: Screen): string[];
}

export async function printList<F extends Fields, Key extends string, Item>(options: {
  session: Session;
  listing: Listing<F, Key, Item>;
  input: Parsed<F> & { limit?: number };
  json: boolean;
  view: ListView<Item>;
}): Promise<null> {
  const { session, listing, input, json, view } = options;
  const limit = input.limit ?? Number.POSITIVE_INFINITY;
  const isCut = !json && limit === Number.POSITIVE_INFINITY && session.settings().agent !== null;
  const most = isCut ? FOR_AGENTS.upTo : WHOLE;
  const first = await session.call(listing, { ...input, limit: Math.min(limit, most) });
  const rest = first.more && limit > most ? await session.call(listing.ids, input) : null;
  const { shown } = FOR_AGENTS;
  const ids =
    rest && isCut ? (listing.fromNewest ? rest.ids.slice(-shown) : rest.ids.slice(0, shown)) : rest?.ids;
  async function* pages(): AsyncGenerator<Item[]> {
    if (!ids?.length) yield ids ? [] : first[listing.key];
    for (const some of batchesOf(ids ?? [], PAGE))
      yield (await session.call(listing.part, { ...input, ids: some })).items;
  }
  const { more, cursor } = rest ?? first;
  const screen = json ? UNSTYLED : await detectScreen();

  async function* asJson(): AsyncGenerator<string> {
    let before = `{"${listing.key}":[`;
    for await (const items of pages()) {
      if (items.length === 0) continue;
      yield before + toJson(view.toJson ? items.map(view.toJson) : items).slice(1, -1);
      before = ",";
    }
    yield `${before === "," ? "" : before}],${toJson({ more, cursor }).slice(1)}\n`;
  }
  async function* asText(): AsyncGenerator<string> {
    let [sample, isFirst] = [[] as Item[], true];
    if (ids && view.widest)
      for await (const items of pages()) sample = view.widest([...sample, ...items], screen);
    for await (const items of pages()) {
      if (items.length === 0 && ids?.length) continue;
      yield `${view.lines({ items, sample: ids && view.widest ? sample : items, isFirst }, screen).join("\n")}\n`;
      isFirst = false;
    }
  }
  for await (const text of json ? asJson() : asText()) if (!deliver(text)) return null;

  if (rest && isCut) {
    const total = rest.ids.length;
    notify(
      `These are the ${listing.fromNewest ? "newest" : "first"} ${shown} of ${total}. Filter them, or add --limit ${total} for all.`,
    );
  } else if (more && screen.now !== null && !listing.fromNewest) notify("More follow; raise --limit.");
  return null;
}
