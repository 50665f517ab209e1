import { asc, desc, eq } from "drizzle-orm";
import type { Connection } from "./connection";
import { events } from "./schema/events";

type End = "first" | "latest";

export function eventAt(end: End, { db }: Connection): { id: number; uid: string } | undefined {
  const order = end === "first" ? asc : desc;
  return db.select({ id: events.id, uid: events.uid }).from(events).orderBy(order(events.id)).limit(1).get();
}

/** With the first event of `old`, `next` is the same queue in another file. With the latest, it is all of it. */
export function sharesEvent(end: End, old: Connection, next: Connection): boolean {
  const event = eventAt(end, old);
  return !event || next.db.select().from(events).where(eq(events.id, event.id)).get()?.uid === event.uid;
}
