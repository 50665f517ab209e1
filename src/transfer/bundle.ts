import { type Db, narrow, type Selection } from "../db/queries";
import { commits } from "../db/schema/commits";
import { decisions } from "../db/schema/decisions";
import { events } from "../db/schema/events";
import { handoffs } from "../db/schema/handoffs";
import { messages } from "../db/schema/messages";
import { tasks } from "../db/schema/tasks";
import { keysOf, recordFrom } from "../lib/collections";

/** Every table that holds users' data. The others are derived from these, or short-lived. */
export const TABLES = { tasks, messages, handoffs, decisions, commits, events };

export type Kind = keyof typeof TABLES;
export type Row<K extends Kind> = (typeof TABLES)[K]["$inferSelect"];

export const KINDS = keysOf(TABLES);

/** What is known about a record beyond its columns. */
export interface Provenance {
  /** Its uid was made from its content, so it may also match a record that has the same content. */
  anonymous?: boolean;
  /** The source gave no creation time, or no time of last change; the present stands in. */
  undated?: boolean;
  unversioned?: boolean;
  /** A task's fields that the source says nothing about. They keep their values in the queue. */
  omitted?: (keyof Row<"tasks">)[];
  /** Its blockers that are not in the file. */
  absentBlockers?: { uid: string; link: string }[];
  /** What its tracker calls it, as in "fixes #57". It becomes the id if that is free. */
  number?: number;
  /** Such as "Beads bd-12". */
  origin?: string;
}

/** Rows to merge, from any source. Their ids mean something only within the bundle. */
export type Records = { [K in Kind]: (Row<K> & Provenance)[] };

export interface Bundle extends Records {
  /** False when the ids were made up while reading, and so are not worth keeping. */
  ownIds: boolean;
  skipped: Skipped[];
}

export interface Skipped {
  what: string;
  why: string;
}

export type Progress = (step: string, done?: number, total?: number) => void;

export function rowsOf<K extends Kind>(db: Db, kind: K, selection: Selection = {}): Row<K>[] {
  const table = TABLES[kind as Kind];
  return narrow(db.select().from(table).$dynamic(), selection, table.id).all() as Row<K>[];
}

export function emptyBundle(): Bundle {
  return { ...(recordFrom(KINDS, () => []) as Records), ownIds: false, skipped: [] };
}

export function readBundle(db: Db): Bundle {
  const records = recordFrom(KINDS, (kind) => rowsOf(db, kind)) as Records;
  return { ...records, ownIds: true, skipped: [] };
}

/** Counts repeated reasons for leaving something out, and keeps a few examples of each. */
export class SkipList {
  readonly #reasons = new Map<string, { noun: string; why: string; examples: string[]; count: number }>();

  add(noun: string, why: string, example: string): void {
    const reason = this.#reasons.get(noun + why) ?? { noun, why, examples: [], count: 0 };
    this.#reasons.set(noun + why, reason);
    if (reason.count++ < 3) reason.examples.push(example);
  }

  list(): Skipped[] {
    return Array.from(this.#reasons.values(), ({ noun, why, examples, count }) => ({
      what: `${count} × ${noun} (${examples.join(", ")}${count > examples.length ? ", …" : ""})`,
      why,
    }));
  }
}
