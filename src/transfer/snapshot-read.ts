import { EMPTY_LISTS } from "../commands/handoffs";
import { mentionsIn } from "../commands/mentions";
import { stableUid } from "../db/uid";
import { invalid, quote, within } from "../errors";
import { isRecord } from "../input/fields";
import { type Bundle, type Kind, type Progress, type Provenance, type Records, SkipList } from "./bundle";
import { LongList, parseInParts } from "./json-in-parts";
import { completeTask, omittedFrom } from "./new-task";
import { needed, type Read, recordOf, wholeNumber } from "./readers";
import { checkReferences } from "./references";
import { SHAPES } from "./snapshot-shapes";
import { SNAPSHOT_VERSION } from "./snapshot-write";

type Given<K extends Kind> = Read<(typeof SHAPES)[K]>;
type Identity = { id: number; uid: string } & Provenance;

const asGiven = (value: unknown): unknown => value;
const TOP_LEVEL = {
  version: wholeNumber,
  tasks: asGiven,
  messages: asGiven,
  handoffs: asGiven,
  decisions: asGiven,
  commits: asGiven,
  events: asGiven,
};

/** Checks every record before anything is written, and fills in what a short one leaves out. */
export function readSnapshot(bytes: Uint8Array, now: string, progress: Progress): Bundle {
  const skipped = new SkipList();
  const snapshot = readTopLevel(parseInParts(bytes), skipped);

  function read<K extends Kind>(
    kind: K,
    complete: (given: Given<K>, identity: Identity, written: object) => Records[K][number],
  ): Records[K] {
    const list = snapshot[kind];
    if (list === undefined) return [];
    if (!(list instanceof LongList)) throw invalid(`${kind}: expected a list, got ${quote(list)}.`);
    let index = 0;
    const place = (): string => `${kind}[${index}]`;
    const readRecord = recordOf(SHAPES[kind], (key) =>
      skipped.add(`key ${quote(key)}`, "Pigeon has no such field", place()),
    );
    const identify = identifier();
    return within(place, () =>
      Array.from(list, (value, position) => {
        index = position;
        if (index % 5000 === 0) progress(`Checking ${kind}`, index, list.length);
        const given = readRecord(value);
        return complete(given, identify(given), value as object);
      }),
    ) as Records[K];
  }

  const records: Records = {
    tasks: read("tasks", (task, identity, written) => {
      const omitted = omittedFrom((field) => field in task || field in written);
      return completeTask(
        Object.assign(task, identity, { title: needed(task.title, "title"), omitted }),
        now,
      );
    }),
    messages: read("messages", (message, identity) => ({
      ...identity,
      body: needed(message.body, "body"),
      by: message.by ?? null,
      mentions: message.mentions ?? mentionsIn(message.body ?? ""),
      replyTo: message.replyTo ?? null,
      readBy: message.readBy ?? [],
      announcedTo: message.announcedTo ?? [],
      createdAt: message.createdAt ?? now,
      undated: !message.createdAt,
      resolvedAt: message.resolvedAt ?? null,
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
      text: needed(decision.text, "text"),
    })),
    commits: read("commits", (commit, identity) => ({
      ...identity,
      taskId: needed(commit.taskId, "taskId"),
      hash: needed(commit.hash, "hash"),
      author: needed(commit.author, "author"),
      authoredAt: needed(commit.authoredAt, "authoredAt"),
      subject: needed(commit.subject, "subject"),
    })),
    events: read("events", (event, { id, uid }) => ({
      id,
      uid,
      at: needed(event.at, "at"),
      kind: needed(event.kind, "kind"),
      by: event.by ?? null,
      intent: event.intent ?? null,
      taskId: event.taskId ?? null,
      messageId: event.messageId ?? null,
      handoffId: event.handoffId ?? null,
      decisionId: event.decisionId ?? null,
      text: event.text ?? null,
      changes: event.changes ?? "{}",
    })),
  };
  checkReferences(records);
  return { ...records, ownIds: true, skipped: skipped.list() };
}

function readTopLevel(json: unknown, skipped: SkipList): Read<typeof TOP_LEVEL> {
  const snapshot = isRecord(json)
    ? recordOf(TOP_LEVEL, (key) => skipped.add("section", "Pigeon has no such records", key))(json)
    : {};
  if (snapshot.version !== undefined && snapshot.version > SNAPSHOT_VERSION) {
    throw invalid(`this snapshot is from a newer Pigeon (version ${snapshot.version}).`, "Update Pigeon.");
  }
  if (snapshot.version === SNAPSHOT_VERSION && (snapshot.tasks || snapshot.messages)) return snapshot;
  throw invalid(
    `not a Pigeon snapshot, which is an object with "version": ${SNAPSHOT_VERSION} and "tasks".`,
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
        .sort(([a], [b]) => (a < b ? -1 : 1)),
    );
    const repeat = (repeats.get(content) ?? 0) + 1;
    repeats.set(content, repeat);
    return { id, uid: stableUid(`${repeat} ${content}`), anonymous: true };
  };
}
