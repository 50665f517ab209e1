import { laterThan } from "../commands/record";
import { labelsOf } from "../commands/task-rows";
import type { Changes } from "../model";
import type { Provenance, Row } from "./bundle";

/** Settles two versions of one record, field by field, from what their histories say. */

type Event = Pick<Row<"events">, "at" | "kind" | "changes" | "uid">;
type Change = Omit<Event, "changes"> & { changes: Changes };
type Versioned = { updatedAt: string } & Record<string, unknown>;

/** Fields that are won or lost together. History records those not ending in "At". */
export type Group = readonly [string, ...string[]];

export const TASK_GROUPS: readonly Group[] = [
  ["status", "claimedBy", "blockedBy", "claimedAt", "blockedAt", "doneAt"],
  ...(["title", "url", "note", "priority", "labels", "after", "plan"] as const).map(
    (field): Group => [field],
  ),
];
export const HANDOFF_GROUPS = ["summary", "workingOn", "findings", "nextSteps", "blockers"].map(
  (field): Group => [field],
);

export interface Side<T> {
  record: T;
  history: readonly Event[];
}

export interface Conflict {
  field: string;
  kept: "local" | "incoming";
}

/** The later change to each group wins. A tie goes by value, so both directions agree. */
export function reconcile<T extends Versioned>(
  groups: readonly Group[],
  local: Side<T>,
  incoming: Side<T>,
): { record: T; conflicts: Conflict[] } {
  const record: Versioned = { ...local.record };
  const conflicts: Conflict[] = [];
  for (const group of groups) {
    const [mine, theirs] = [valuesOf(group, local.record), valuesOf(group, incoming.record)];
    if (mine === theirs) continue;
    const [myChange, theirChange] = [lastChange(group, local.history), lastChange(group, incoming.history)];
    const taken =
      `${theirChange?.at ?? ""} ${theirs}` > `${myChange?.at ?? ""} ${mine}` && theirChange !== undefined;
    if (taken) for (const field of group) record[field] = incoming.record[field];
    const [winner, lost] = taken ? [incoming, myChange] : [local, theirChange];
    const overruled = lost && lost.kind !== "added" && !winner.history.some(({ uid }) => uid === lost.uid);
    if (overruled) conflicts.push({ field: group[0], kept: taken ? "incoming" : "local" });
  }
  return { record: record as T, conflicts };
}

export function differs<T extends Versioned>(groups: readonly Group[], a: T, b: T): boolean {
  return groups.some((group) =>
    group.some((field) => a[field] !== b[field] && !Bun.deepEquals(a[field], b[field])),
  );
}

/**
 * The changes that the incoming record shows but no history explains: it is from another tracker, or was
 * edited by hand. Without a history of its own it is compared with what was last imported, so that a field
 * the source never touched cannot overrule an edit made here.
 */
export function unexplained<T extends Versioned>(
  groups: readonly Group[],
  incoming: Side<T & Provenance>,
  localHistory: readonly Event[],
): { at: string; changes: Changes; basis: readonly Event[] } {
  const { record } = incoming;
  const whole = incoming.history.some(({ kind }) => kind === "added" || kind === "imported");
  const imports = localHistory.filter(
    ({ kind, at }) => kind === "imported" && (record.unversioned || at <= record.updatedAt),
  );
  const basis = whole ? incoming.history : [...imports, ...incoming.history];
  const changes: Changes = {};
  for (const group of groups) {
    // In a whole history only a group's leading field is sure to be in its last change.
    for (const field of whole ? [group[0]] : group.filter((name) => !name.endsWith("At"))) {
      const last = lastChange(whole ? group : [field], basis);
      const from = last?.changes[field]?.to ?? null;
      const to = historyValue(field, record[field]);
      if ((!last || field in last.changes) && !Bun.deepEquals(emptyAsNull(from), emptyAsNull(to)))
        changes[field] = { from, to };
    }
  }
  // With no time of its own, it is only just newer than the last import.
  const previous = imports.at(-1)?.at;
  return {
    at: record.unversioned && previous ? laterThan({ previous, now: "" }) : record.updatedAt,
    changes,
    basis,
  };
}

/** A task's labels are text in its row and a list in its history. */
export function historyValue(field: string, value: unknown): unknown {
  return field === "labels" ? labelsOf({ labels: String(value) }) : value;
}

function lastChange(group: Group, history: readonly Event[]): Change | undefined {
  let last: Change | undefined;
  for (const event of history) {
    const changes: Changes = JSON.parse(event.changes);
    if (group.some((field) => field in changes) && event.at >= (last?.at ?? "")) last = { ...event, changes };
  }
  return last;
}

function valuesOf(group: Group, record: Versioned): string {
  return JSON.stringify(group.map((field) => record[field]));
}

function emptyAsNull(value: unknown): unknown {
  return Array.isArray(value) && value.length === 0 ? null : value;
}
