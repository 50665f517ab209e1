import * as z from "zod/mini";
import { eventRow } from "../../commands/events/record";
import { EMPTY_LISTS } from "../../commands/handoffs/handoffs";
import { mentionsIn } from "../../commands/messages/mentions";
import { RecordSpool, type SpooledFile } from "../../db/spool";
import { stableUid } from "../../db/uid";
import { invalid, quote, within } from "../../errors";
import { expected, type Loose, looseRecord, needed, parse, type Shape } from "../../input/schema";
import { holdsOf } from "../../input/task-fields";
import { recordId } from "../../input/values";
import { byText, isRecord, recordFrom } from "../../lib/collections";
import { SkipList } from "../../lib/skip-list";
import {
  type Bundle,
  type Incoming,
  KINDS,
  type Kind,
  type Progress,
  type Provenance,
  type Records,
} from "../bundle";
import { parseInParts } from "../json-parts";
import { completeTask, omittedFrom } from "../new-task";
import { ReferenceCheck } from "../references";
import { type Given, SHAPES } from "./schemas";
import { SNAPSHOT_VERSION } from "./write";

type Identity = { id: number; uid: string } & Provenance;

const list = z.custom<Iterable<unknown>>((given) => given instanceof Iterator, expected("a list"));
const TOP_LEVEL = { version: recordId, ...recordFrom(KINDS, () => list) };

/** Checks every record before anything is written, and fills in what a short one leaves out. */
export function readSnapshot(file: SpooledFile, now: string, progress: Progress): Bundle {
  const skipped = new SkipList();
  const snapshot = readTopLevel(parseInParts(file), skipped);
  const references = new ReferenceCheck();

  function read<K extends Kind>(
    kind: K,
    complete: (given: Given<K>, identity: Identity, written: object) => Incoming<K>,
  ): Records[K] {
    const rows = new RecordSpool<Incoming<K>>();
    const place = (): string => `${kind}[${rows.length}]`;
    const onUnknown = (key: string): void =>
      skipped.add(`key ${quote(key)}`, "Pigeon has no such field", place());
    const schema = looseRecord<Shape, Shape>({ ...SHAPES[kind], onUnknown });
    const identify = identifier();
    within(place, () => {
      for (const written of snapshot[kind] ?? []) {
        if (rows.length % 5000 === 0) progress(`Checking ${kind}`, rows.length);
        const given = parse(schema, written);
        const row = complete(given as Given<K>, identify(given), written as object);
        references.add(kind, row);
        rows.push(row);
      }
    });
    references.finish(kind);
    return rows as Records[K];
  }

  const records: Records = {
    tasks: read("tasks", (task, identity, written) => {
      const omitted = omittedFrom((field) => field in task || field in written);
      return completeTask(Object.assign(task, identity, { omitted }), now);
    }),
    messages: read("messages", (message, identity) => ({
      ...{
        by: null,
        replyTo: null,
        taskId: null,
        notice: null,
        direct: null,
        readBy: [],
        announcedTo: [],
        resolvedAt: null,
      },
      ...{ createdAt: now, undated: !message.createdAt },
      ...message,
      ...identity,
      sessions: null,
      mentions: message.mentions ?? mentionsIn(message.body),
    })),
    handoffs: read("handoffs", (handoff, identity) => ({
      ...{ by: null, cursor: -1, ...EMPTY_LISTS, deletedAt: null },
      ...{ createdAt: now, updatedAt: handoff.createdAt ?? now, undated: !handoff.createdAt },
      ...handoff,
      ...identity,
      summary: handoff.deletedAt ? "" : needed(handoff.summary, "summary"),
    })),
    decisions: read("decisions", (decision, identity) => ({
      ...{ by: null, taskId: null, supersedes: null, createdAt: now, undated: !decision.createdAt },
      ...decision,
      ...identity,
    })),
    commits: read("commits", (commit, identity) => ({ ...commit, ...identity })),
    events: read("events", (event, identity) =>
      Object.assign(eventRow(Object.assign(event, identity)), { id: identity.id }),
    ),
  };
  return { ...records, ownIds: true, skipped: skipped.list() };
}

function readTopLevel(json: unknown, skipped: SkipList): Loose<typeof TOP_LEVEL> {
  const onUnknown = (key: string): void => skipped.add("section", "Pigeon has no such records", key);
  const snapshot = isRecord(json) ? parse(looseRecord({ optional: TOP_LEVEL, onUnknown }), json) : {};
  if (snapshot.version !== undefined && snapshot.version > SNAPSHOT_VERSION) {
    throw invalid(`this snapshot is from a newer Pigeon (version ${snapshot.version}).`, "Update Pigeon.");
  }
  if (snapshot.version && (snapshot.tasks || snapshot.messages)) return snapshot;
  throw invalid(
    `not a Pigeon snapshot, which is an object with "version": 1 and "tasks".`,
    "For another tracker's export, use `pigeon import --from`.",
  );
}

/**
 * Gives each record an id and a uid. A missing id is negative, so that nothing can refer to it. A missing
 * uid comes from the content and from how many identical records came before.
 */
function identifier(): (given: { id?: number; uid?: string }) => Identity {
  const repeats = new Map<string, number>();
  let unnumbered = 0;
  return (given) => {
    const id = given.id ?? --unnumbered;
    if (given.uid) return { id, uid: given.uid };
    const content = JSON.stringify(
      Object.entries(given)
        .filter(([key, value]) => key !== "id" && value !== undefined)
        // As they are stored. These uids are in people's queues, so the recipe must not change.
        .map(
          ([key, value]) =>
            [
              key,
              key === "changes" ? JSON.stringify(value) : holdsOf(key) === "words" ? String(value) : value,
            ] as const,
        )
        .sort(byText(([key]) => key)),
    );
    const first = stableUid(`1 ${content}`);
    const repeat = (repeats.get(first) ?? 0) + 1;
    repeats.set(first, repeat);
    return { id, uid: repeat === 1 ? first : stableUid(`${repeat} ${content}`), anonymous: true };
  };
}
