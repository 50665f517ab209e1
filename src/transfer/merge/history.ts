import { currentCursor, eventsOf, type Subject } from "../../commands/events/activity";
import { type EventFields, eventRow } from "../../commands/events/record";
import { type Db, scan } from "../../db/queries";
import { events } from "../../db/schema/events";
import { type Counted, RecordSpool } from "../../db/spool";
import { stableUid } from "../../db/uid";
import { LIMITS } from "../../input/values";
import { clip } from "../../lib/clip";
import { addTo, keysOf, recordFrom } from "../../lib/collections";
import { statesAll } from "../../model";
import type { Kind, Row } from "../bundle";
import type { Arriving } from "./matching";
import type { Conflict } from "./reconcile";

export type Event = Row<"events">;

const SUBJECT_OF = {
  tasks: "taskId",
  messages: "messageId",
  handoffs: "handoffId",
  decisions: "decisionId",
} as const;

/** An event for something that came without one. Its uid comes from `seed`, so a second merge adds nothing. */
export function madeUpEvent(seed: string, fields: EventFields): Event {
  return { id: 0, ...eventRow({ ...fields, uid: stableUid(`${fields.kind} ${seed}`) }) };
}

/** The union of two histories: the queue's, and the events that a merge will append to it. */
export class History {
  /** `kind` is given for a record that is not a task. */
  readonly conflicts: (Conflict & { id: number; kind?: Kind })[] = [];
  readonly #db: Db;
  readonly #idByUid: Map<string, number>;
  readonly #cursors = new Map([[0, 0]]);
  readonly #incoming: Arriving<"events">;
  /** The queue's id for each incoming event, and the indexes of those about each record. */
  readonly #ids: number[] = [];
  readonly #bySubject = recordFrom(Object.values(SUBJECT_OF), () => new Map<number, number[]>());
  readonly #wholeTasks = new Set<number | null>();
  readonly #explained = new RecordSpool<Event>();
  readonly #firstNewId: number;
  #cursor: number;
  #localTimes?: { at: string; id: number }[];

  constructor(db: Db, incoming: Arriving<"events">, handoffs: Iterable<Row<"handoffs">>) {
    this.#db = db;
    this.#incoming = incoming;
    const known = scan(db, { id: events.id, uid: events.uid });
    this.#idByUid = new Map(known.map(({ uid, id }) => [uid, id]));
    this.#cursor = currentCursor({ db });
    this.#firstNewId = this.#cursor + 1;
    const cursors = new Set(Array.from(handoffs, ({ cursor }) => cursor));
    const subjects = keysOf(this.#bySubject);
    for (const event of incoming) {
      const index = this.#ids.push(this.#idFor(event.uid)) - 1;
      if (cursors.has(event.id)) this.#cursors.set(event.id, this.#ids[index] as number);
      if (isWhole([event])) this.#wholeTasks.add(event.taskId);
      for (const subject of subjects) {
        const id = event[subject];
        if (id !== null) addTo(this.#bySubject[subject], id, index);
      }
    }
  }

  /** The events that the queue lacks, with their new ids. */
  get appended(): Counted<Event> {
    return { length: this.#cursor + 1 - this.#firstNewId, [Symbol.iterator]: () => this.#newEvents() };
  }

  get alreadyHere(): number {
    return this.#incoming.length - this.appended.length + this.#explained.length;
  }

  /** Whether the task comes with the event that first stated all its values. */
  comesWhole(taskId: number): boolean {
    return this.#wholeTasks.has(taskId);
  }

  local(subject: Subject, id: number): Event[] {
    return eventsOf({ db: this.#db, subject, id });
  }

  incoming(subject: Subject, id: number): Event[] {
    return (this.#bySubject[subject].get(id) ?? []).map((index) => ({
      ...this.#incoming.at(index),
      id: this.#ids[index] as number,
    }));
  }

  /** Whether the merge already appends something about this record, and so wakes those who watch it. */
  mentions(subject: Subject, id: number): boolean {
    return (
      this.#bySubject[subject].get(id)?.some((index) => (this.#ids[index] as number) >= this.#firstNewId) ===
      true
    );
  }

  /** Records a change that came with no event. */
  explain(seed: string, fields: EventFields): Event {
    const event = madeUpEvent(seed, fields);
    const isNew = !this.#idByUid.has(event.uid);
    event.id = this.#idFor(event.uid);
    if (isNew) this.#explained.push(event);
    return event;
  }

  /** Reports values that gave way. The history gets a note where it would not otherwise show what happened. */
  report(
    kind: keyof typeof SUBJECT_OF,
    record: { id: number; uid: string },
    at: string,
    conflicts: Conflict[],
  ): void {
    for (const conflict of conflicts) {
      this.conflicts.push({ id: record.id, ...(kind !== "tasks" && { kind }), ...conflict });
      if (!conflict.reason) continue;
      const values = [conflict.local, conflict.incoming].map((value) => JSON.stringify(value));
      const [kept, lost] = conflict.kept === "local" ? values : values.reverse();
      const text = clip(`A merge did not set ${conflict.field} to ${lost}; it stays ${kept}.`, LIMITS.text);
      this.explain(`${record.uid} ${text}`, { kind: "overruled", at, [SUBJECT_OF[kind]]: record.id, text });
    }
  }

  /** A merged handoff's cursor. It stops short of what has happened here since, which its author never saw. */
  cursorFor({ cursor, createdAt }: Row<"handoffs">): number {
    this.#localTimes ??= this.#db
      .select({ at: events.at, id: events.id })
      .from(events)
      .orderBy(events.id)
      .all();
    const firstLater = this.#localTimes.find(({ at }) => at > createdAt)?.id ?? Number.POSITIVE_INFINITY;
    return Math.min(this.#cursors.get(cursor) ?? this.#cursor, firstLater - 1);
  }

  #idFor(uid: string): number {
    const known = this.#idByUid.get(uid);
    if (known === undefined) this.#idByUid.set(uid, ++this.#cursor);
    return known ?? this.#cursor;
  }

  *#newEvents(): Generator<Event> {
    let next = this.#firstNewId;
    for (const [index, id] of this.#ids.entries())
      if (id === next) yield Object.assign(this.#incoming.at(index), { id: next++ });
    yield* this.#explained;
  }
}

export function isWhole(events: readonly Event[]): boolean {
  return events.some(({ kind }) => statesAll(kind));
}
