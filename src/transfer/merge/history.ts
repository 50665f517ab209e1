import { currentCursor, eventsOf, type Subject } from "../../commands/events/activity";
import { type EventFields, eventRow } from "../../commands/events/record";
import type { Db } from "../../db/queries";
import { events } from "../../db/schema/events";
import { stableUid } from "../../db/uid";
import { LIMITS } from "../../input/values";
import { clip } from "../../lib/clip";
import type { Kind, Records, Row } from "../bundle";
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
  readonly appended: Event[] = [];
  /** `kind` is given for a record that is not a task. */
  readonly conflicts: (Conflict & { id: number; kind?: Kind })[] = [];
  readonly #db: Db;
  readonly #idByUid: Map<string, number>;
  readonly #cursors = new Map([[0, 0]]);
  readonly #incoming: readonly Event[];
  readonly #bySubject = new Map<Subject, Map<number | null, Event[]>>();
  readonly #firstNewId: number;
  #cursor: number;
  #localTimes?: { at: string; id: number }[];

  /** The bundle already refers to records by the queue's ids. Its events get their new ids in place. */
  constructor(db: Db, { events: incoming, handoffs }: Records) {
    this.#db = db;
    this.#incoming = incoming;
    const known = db.select({ uid: events.uid, id: events.id }).from(events).values() as [string, number][];
    this.#idByUid = new Map(known);
    this.#cursor = currentCursor({ db });
    this.#firstNewId = this.#cursor + 1;
    const cursors = new Set(handoffs.map(({ cursor }) => cursor));
    for (const event of incoming) {
      const { id } = event;
      this.#append(event);
      if (cursors.has(id)) this.#cursors.set(id, event.id);
    }
  }

  local(subject: Subject, id: number): Event[] {
    return eventsOf({ db: this.#db, subject, id });
  }

  incoming(subject: Subject, id: number): Event[] {
    let groups = this.#bySubject.get(subject);
    if (!groups) {
      groups = Map.groupBy(this.#incoming, (event) => event[subject]);
      this.#bySubject.set(subject, groups);
    }
    return groups.get(id) ?? [];
  }

  /** Whether the merge already appends something about this record, and so wakes those who watch it. */
  mentions(subject: Subject, id: number): boolean {
    return this.incoming(subject, id).some((event) => event.id >= this.#firstNewId);
  }

  /** Records a change that came with no event. */
  explain(seed: string, fields: EventFields): Event {
    const event = madeUpEvent(seed, fields);
    this.#append(event);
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

  #append(event: Event): void {
    const known = this.#idByUid.get(event.uid);
    event.id = known ?? ++this.#cursor;
    if (known === undefined) {
      this.#idByUid.set(event.uid, event.id);
      this.appended.push(event);
    }
  }
}
