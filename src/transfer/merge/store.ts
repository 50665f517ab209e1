import { eq, not } from "drizzle-orm";
import { eraseHandoff, undeleted } from "../../commands/handoffs/handoffs";
import { storeLinks } from "../../commands/tasks/links";
import { storeReadiness } from "../../commands/tasks/readiness";
import { type Db, placeholders } from "../../db/queries";
import { handoffs } from "../../db/schema/handoffs";
import type { Counted } from "../../db/spool";
import type { Readiness } from "../../model";
import { KINDS, type Kind, type Progress, type Row, TABLES } from "../bundle";

export type Writes = { [K in Kind]: { added: Counted<Row<K>>; updated: Counted<Row<K>> } };

const ROWS_PER_REPORT = 500;

/** Makes the writes that a merge has worked out. `refreshed` tasks differ only in what they wait for. */
export function store(
  db: Db,
  writes: Writes,
  refreshed: readonly (Readiness & { id: number })[],
  progress: Progress,
): void {
  for (const kind of KINDS) {
    const { added, updated } = writes[kind];
    const table = TABLES[kind];
    const insert = db.insert(table).values(placeholders(table)).prepare();
    let written = 0;
    for (const row of added) {
      if (written++ % ROWS_PER_REPORT === 0) progress(`Writing ${kind}`, written, added.length);
      insert.run(row);
      if ("after" in row && row.after.length > 0) storeLinks({ db, id: row.id, after: row.after });
    }
    for (const row of updated) {
      db.update(table).set(row).where(eq(table.id, row.id)).run();
      if ("after" in row) storeLinks({ db, id: row.id, after: row.after });
    }
  }
  for (const task of refreshed) storeReadiness({ db, ...task });
  // A deleted handoff's text must not come back with another copy's history.
  for (const { id, deletedAt } of db.select().from(handoffs).where(not(undeleted)).all())
    eraseHandoff({ db, id, at: deletedAt ?? "" });
  progress("Saving");
}
