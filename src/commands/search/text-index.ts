/**
 * The index is brought up to date by searches, so that no write pays for it. Whatever changed after its
 * cursor is read directly, so a search is right even when the index is behind.
 */

import { and, gt, lte, type SQL, sql } from "drizzle-orm";
import type { Connection } from "../../db/connection";
import { among, type Db, selectIds } from "../../db/queries";
import { searchProgress } from "../../db/schema/derived";
import { events } from "../../db/schema/events";
import { tasks } from "../../db/schema/tasks";
import { PigeonError } from "../../errors";
import { unique } from "../../lib/collections";
import { currentCursor } from "../events/activity";
import type { Access } from "../operation";
import { type Passage, SOURCES, type Source, SPAN } from "./sources";

/** Reading this many changes directly is quicker than a durable write. */
const TOLERATED_LAG = 100;
const EVENTS_PER_WRITE = 30_000;
const MAX_TRIGRAMS = 24;
const RARE = 1000;

/** The spelling under which texts are compared: without case, and without the accents of Latin and Greek. */
export function fold(text: string): string {
  const lower = text.normalize("NFKD").toLowerCase().replaceAll("ς", "σ").replaceAll("\0", " ");
  return lower
    .replace(/([a-zα-ω])[\u0300-\u036f]+/g, "$1")
    .replace(/[øłđ]/g, (letter) => "old".charAt("øłđ".indexOf(letter)))
    .normalize();
}

/** The newest records of a source that hold every word. */
export function matchingIds(options: {
  db: Db;
  source: Source;
  words: readonly string[];
  taskFilter?: SQL;
  limit: number;
}): number[] {
  const { db, source, words, taskFilter, limit } = options;
  if (words.length === 0) return [];
  const changed = changedIds({ db, source, after: indexedCursor({ db }) });
  const passing = taskFilter
    ? db
        .select({ id: tasks.id })
        .from(tasks)
        .where(and(among(tasks.id, changed), taskFilter))
        .all()
        .map(({ id }) => id)
    : changed;
  const direct = [...source.passages({ db, ids: passing })].flatMap(([id, passages]) => {
    const text = documentOf(passages);
    return words.every((word) => text.includes(word)) ? id : [];
  });
  const where = and(
    fewTasksFilter({ db, taskFilter }) ?? trigramFilter(words) ?? rareWordFilter({ db, words }),
    sql`rowid > ${source.base} and rowid < ${source.base + SPAN}`,
    // The first word is tested on its own too, which is far quicker and rules out most rows.
    sql`instr(text, ${words[0]})`,
    sql`not exists (select 1 from json_each(${JSON.stringify(words)}) where instr(search_index.text, value) = 0)`,
    sql`not ${among(sql`rowid - ${source.base}`, changed)}`,
    taskFilter &&
      sql`exists (select 1 from ${tasks} where ${tasks.id} = search_index.rowid and ${taskFilter})`,
  );
  const indexed = db.values<[number]>(
    sql`select rowid from search_index where ${where} order by rowid desc limit ${limit}`,
  );
  return [...direct, ...indexed.map(([rowid]) => rowid - source.base)].sort((a, b) => b - a).slice(0, limit);
}

/** Never waits for the lock, and gives up quietly where the queue cannot be written. */
export function updateIndex(queue: Access): void {
  const isBehind = ({ db }: Connection): boolean =>
    currentCursor({ db }) - indexedCursor({ db }) > TOLERATED_LAG;
  while (queue.read(isBehind)) {
    try {
      if (queue.tryWrite(indexNextEvents) === null) return;
    } catch (error) {
      if (error instanceof PigeonError) return;
      throw error;
    }
  }
}

/** The next search builds the index again. */
export function clearIndex({ db }: { db: Db }): void {
  db.run(sql`delete from search_index`);
  db.delete(searchProgress).run();
}

function indexNextEvents({ db, sqlite }: Connection): void {
  const after = indexedCursor({ db });
  const cursor = Math.min(currentCursor({ db }), after + EVENTS_PER_WRITE);
  const store = sqlite.prepare("insert or replace into search_index (rowid, text) values (?, ?)");
  for (const source of SOURCES) {
    const ids = changedIds({ db, source, after, upTo: cursor });
    for (const [id, passages] of source.passages({ db, ids }))
      store.run(source.base + id, documentOf(passages));
  }
  db.insert(searchProgress)
    .values({ id: 1, cursor })
    .onConflictDoUpdate({ target: searchProgress.id, set: { cursor } })
    .run();
}

function indexedCursor({ db }: { db: Db }): number {
  return db.select().from(searchProgress).get()?.cursor ?? 0;
}

function changedIds(options: { db: Db; source: Source; after: number; upTo?: number }): number[] {
  const { db, source, after, upTo = Number.MAX_SAFE_INTEGER } = options;
  const rows = db
    .select({ id: source.subject })
    .from(events)
    .where(and(gt(events.id, after), lte(events.id, upTo)))
    .all();
  return unique(rows.flatMap(({ id }) => (id as number | null) ?? []));
}

/** Where few tasks pass the filter, reading those beats going through every match of a common word. */
function fewTasksFilter({ db, taskFilter }: { db: Db; taskFilter?: SQL }): SQL | undefined {
  const ids = taskFilter && selectIds(db, tasks, { where: taskFilter, limit: RARE });
  return ids && ids.length < RARE ? among(sql`rowid`, ids) : undefined;
}

/** Narrows the candidates. A word under three characters has no trigram. */
function trigramFilter(words: readonly string[]): SQL | undefined {
  const trigrams = words.flatMap((word) => {
    const characters = [...word].slice(0, MAX_TRIGRAMS);
    return characters.slice(2).map((_, start) => characters.slice(start, start + 3).join(""));
  });
  const terms = unique(trigrams)
    .slice(0, MAX_TRIGRAMS)
    .map((trigram) => `"${trigram.replaceAll('"', '""')}"`);
  return terms.length > 0 ? sql`search_index match ${terms.join(" ")}` : undefined;
}

/** Finds a short word through the trigrams that start with it. If they are many, a scan soon meets it anyway. */
function rareWordFilter({ db, words }: { db: Db; words: readonly string[] }): SQL | undefined {
  for (const word of words.slice(0, MAX_TRIGRAMS)) {
    const range = sql`term >= ${word} and term <= ${`${word}\u{10ffff}`}`;
    const rows = db.values<[number]>(sql`select doc from search_terms where ${range} limit ${RARE}`);
    if (rows.length < RARE) return among(sql`rowid`, rows.flat());
  }
  return undefined;
}

/** The trailing spaces let the last two characters start a trigram too. */
function documentOf(passages: readonly Passage[]): string {
  return `${fold(passages.map((passage) => passage.text).join("\n"))}  `;
}
