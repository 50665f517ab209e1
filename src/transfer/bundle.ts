import { getTableColumns } from "drizzle-orm";
import { type Db, narrow, type Selection, scan } from "../db/queries";
import { commits } from "../db/schema/commits";
import { decisions } from "../db/schema/decisions";
import { events } from "../db/schema/events";
import { handoffs } from "../db/schema/handoffs";
import { messages } from "../db/schema/messages";
import { tasks } from "../db/schema/tasks";
import { RecordSpool } from "../db/spool";
import { keysOf, recordFrom } from "../lib/collections";
import type { Skipped } from "../lib/skip-list";

/** Every table that holds users' data. The others are derived from these, or short-lived. */
export const TABLES = { tasks, messages, handoffs, decisions, commits, events };

export type Kind = keyof typeof TABLES;
export type Row<K extends Kind> = (typeof TABLES)[K]["$inferSelect"];

export const KINDS = keysOf(TABLES);

/** What is known about a record beyond its columns. */
export type Provenance = {
  /** Its uid was made from its content, so it may also match a record that has the same content. */
  anonymous?: boolean;
  /** The source gave no creation time, or no time of last change; the present stands in. */
  undated?: boolean;
  unversioned?: boolean;
  /** A task's fields that the source says nothing about. They keep their values in the queue. */
  omitted?: (keyof Row<"tasks">)[];
  /** Its relatives that are not in the file. A blocker that `holds` keeps it from being ready even if it is found nowhere. */
  absentBlockers?: { uid: string; link: string; holds: boolean }[];
  absentParent?: { uid: string; link: string };
  /** What its tracker calls it, as in "fixes #57". It becomes the id if that is free. */
  number?: number;
  /** Such as "Beads bd-12". */
  origin?: string;
};

/** Rows to merge, from any source. Their ids mean something only within the bundle. */
export type Records = { [K in Kind]: RecordSpool<Incoming<K>> };
export type Incoming<K extends Kind> = Row<K> & Provenance;

export interface Bundle extends Records {
  /** False when the ids were made up while reading, and so are not worth keeping. */
  ownIds: boolean;
  /** What is left of the tasks that were deleted at the source. */
  deleted?: Incoming<"tasks">[];
  skipped: Skipped[];
}

export type Progress = (step: string, done?: number, total?: number) => void;

export function rowsOf<K extends Kind>(db: Db, kind: K, selection: Selection = {}): Row<K>[] {
  const table = TABLES[kind as Kind];
  return narrow(db.select().from(table).$dynamic(), selection, table.id).all() as Row<K>[];
}

export function allRows<K extends Kind>(db: Db, kind: K): Generator<Row<K>> {
  return scan(db, getTableColumns(TABLES[kind as Kind])) as Generator<Row<K>>;
}

export function emptyBundle(): Bundle {
  return { ...(recordFrom(KINDS, () => new RecordSpool()) as Records), ownIds: false, skipped: [] };
}

export function readBundle(db: Db): Bundle {
  const records = recordFrom(KINDS, (kind) => new RecordSpool(allRows(db, kind))) as Records;
  return { ...records, ownIds: true, skipped: [] };
}
