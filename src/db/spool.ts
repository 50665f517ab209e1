/**
 * Lists that may be larger than memory. SQLite keeps a temporary table in its cache, spills it to a file only when it
 * grows, and leaves nothing behind, even if the process is killed.
 */

import { Database, type Statement } from "bun:sqlite";
import { messageOf, PigeonError } from "../errors";
import { limitGarbage } from "../lib/garbage";

/** What a spool and an array have in common. */
export interface Counted<T> extends Iterable<T> {
  readonly length: number;
}

const CACHE_KIB = 2000;
/** More would save little on each call to SQLite, and slow a read out of order. */
const BLOCK = 16;

export class Spool<Item extends string | Uint8Array> implements Counted<Item> {
  length = 0;
  #table?: Record<"insert" | "select", Statement>;

  push(item: Item): number {
    limitGarbage();
    this.#table ??= makeTable();
    try {
      this.#table.insert.run(item);
    } catch (error) {
      const hint = "Free some space in the temporary folder, or set TMPDIR to another.";
      throw new PigeonError("storage", `Cannot write a temporary file: ${messageOf(error)}.`, hint);
    }
    return this.length++;
  }

  at(index: number): Item {
    limitGarbage();
    return this.#table?.select.values(index + 1)[0]?.[0] as Item;
  }

  *[Symbol.iterator](): Generator<Item> {
    for (let index = 0; index < this.length; index++) yield this.at(index);
  }
}

/** Each read gives a new copy of a record, which its reader may change. */
export class RecordSpool<T> implements Counted<T> {
  length = 0;
  readonly #blocks = new Spool<string>();
  /** The records that do not fill a block yet, and the block that was read last. */
  readonly #unstored: string[] = [];
  #cached = { block: -1, texts: [] as string[] };

  constructor(records: Iterable<T> = []) {
    for (const record of records) this.push(record);
  }

  /** Returns its index. */
  push(record: T): number {
    if (this.#unstored.push(JSON.stringify(record)) === BLOCK)
      this.#blocks.push(this.#unstored.splice(0).join("\n"));
    return this.length++;
  }

  at(index: number): T {
    const block = Math.floor(index / BLOCK);
    const isStored = block < this.#blocks.length;
    if (isStored && block !== this.#cached.block)
      this.#cached = { block, texts: this.#blocks.at(block).split("\n") };
    return JSON.parse((isStored ? this.#cached.texts : this.#unstored)[index % BLOCK] as string);
  }

  *[Symbol.iterator](): Generator<T> {
    for (let index = 0; index < this.length; index++) yield this.at(index);
  }
}

/** A file's content, to be read more than once though it came through a pipe. */
export class SpooledFile {
  size = 0;
  readonly chunks = new Spool<Uint8Array>();
  readonly #starts: number[] = [];
  /** Reads come in order, so the next one starts in this chunk or a later one. */
  #cached: { index: number; bytes?: Uint8Array } = { index: 0 };

  constructor(chunks: Iterable<Uint8Array> = []) {
    for (const chunk of chunks) this.append(chunk);
  }

  append(chunk: Uint8Array): void {
    if (chunk.length === 0) return;
    this.#starts.push(this.size);
    this.chunks.push(chunk);
    this.size += chunk.length;
  }

  /** Between two offsets in bytes. */
  text(start = 0, end = this.size): string {
    const parts: Uint8Array[] = [];
    let index = start >= (this.#starts[this.#cached.index] ?? 0) ? this.#cached.index : 0;
    for (let from = this.#starts[index]; from !== undefined && from < end; from = this.#starts[++index]) {
      if ((this.#starts[index + 1] ?? this.size) <= start) continue;
      const bytes = (index === this.#cached.index && this.#cached.bytes) || this.chunks.at(index);
      this.#cached = { index, bytes };
      parts.push(bytes.subarray(Math.max(0, start - from), end - from));
    }
    return new TextDecoder().decode(Buffer.concat(parts));
  }
}

function makeTable(): Record<"insert" | "select", Statement> {
  const db = new Database(":memory:");
  db.run(
    `pragma temp_store = file; pragma temp.page_size = 16384; pragma temp.cache_size = -${CACHE_KIB}; pragma temp.journal_mode = off`,
  );
  db.run("create temp table items (item); begin");
  return {
    insert: db.prepare("insert into items values (?)"),
    select: db.prepare("select item from items where rowid = ?"),
  };
}
