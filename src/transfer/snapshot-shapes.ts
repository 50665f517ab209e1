import { invalid, quote } from "../errors";
import { isRecord } from "../input/fields";
import { pick, unique } from "../input/types";
import * as values from "../input/values";
import { EVENT_KINDS, type Plan, STATUSES } from "../model";
import { anyText, ignored, listOf, recordOf, textAs, time, wholeNumber } from "./readers";

/** What each record of a snapshot may hold. The limits are those of the commands. */

const id = wholeNumber;
const ids = (value: unknown): number[] => values.prerequisites.read(listOf(id)(value)) as number[];
const name = textAs(values.readName);
const names = (value: unknown): string[] => values.names.read(listOf(anyText)(value));
const points = (value: unknown): string[] => values.points.read(listOf(anyText)(value));
const body = textAs(values.body.read);
const line = textAs(values.title.read);
const uid = textAs((text) => {
  const ref = values.readRef(text);
  if (typeof ref === "string") return ref;
  throw invalid(`${quote(text)} is all digits, so it would read as an id.`);
});
const planParts = recordOf({ steps: points, acceptance: points });
const plan = (value: unknown): Plan => ({ steps: [], acceptance: [], ...planParts(value) });

export const SHAPES = {
  tasks: {
    id,
    uid,
    title: line,
    status: textAs((text) => pick(STATUSES, text)),
    priority: textAs(values.priority.read),
    url: textAs(values.url.read),
    note: textAs(values.note.read),
    labels: (value: unknown): string => values.labels.read(listOf(anyText)(value)).join(),
    after: (value: unknown): number[] => unique(ids(value)).sort((a, b) => a - b),
    plan,
    claimedBy: name,
    blockedBy: textAs(values.line.read),
    createdAt: time,
    updatedAt: time,
    claimedAt: time,
    blockedAt: time,
    doneAt: time,
    waitingFor: ignored,
    stale: ignored,
  },
  messages: {
    id,
    uid,
    body,
    by: name,
    mentions: names,
    replyTo: id,
    readBy: names,
    announcedTo: names,
    createdAt: time,
    resolvedAt: time,
  },
  handoffs: {
    id,
    uid,
    by: name,
    cursor: id,
    summary: body,
    workingOn: points,
    findings: points,
    nextSteps: points,
    blockers: points,
    createdAt: time,
    updatedAt: time,
    deletedAt: time,
  },
  decisions: { id, uid, by: name, text: body, taskId: id, supersedes: id, createdAt: time },
  commits: {
    id,
    uid,
    taskId: id,
    hash: textAs(values.readCommitHash),
    author: line,
    authoredAt: time,
    subject: line,
  },
  events: {
    id,
    uid,
    at: time,
    kind: textAs((text) => pick(EVENT_KINDS, text)),
    by: name,
    intent: textAs(values.reason.read),
    taskId: id,
    messageId: id,
    handoffId: id,
    decisionId: id,
    text: body,
    changes,
  },
};

/** Values in the history are only shown, apart from the three that have a structure. */
function changes(value: unknown): string {
  if (!isRecord(value)) throw invalid(`expected an object, got ${quote(value)}.`);
  for (const field in value) {
    const change = value[field];
    if (!isRecord(change)) throw invalid(`${field}: expected { from, to }, got ${quote(change)}.`);
    const read = field === "plan" ? plan : field === "after" || field === "waitingFor" ? ids : null;
    if (read)
      value[field] = { from: change.from ? read(change.from) : null, to: change.to ? read(change.to) : null };
    else if (!isPlain(change.from) || !isPlain(change.to))
      throw invalid(`${field}: expected text or a list of texts.`);
  }
  return JSON.stringify(value);
}

function isPlain(value: unknown): boolean {
  return Array.isArray(value) ? value.every((item) => typeof item === "string") : !isRecord(value);
}
