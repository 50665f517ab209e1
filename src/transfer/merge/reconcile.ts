/** Settles two versions of one record, field by field, from what their histories say. */

import { BLANK_TASK, holdsOf, isPlaceOfClaim } from "../../input/task-fields";
import { isBlank } from "../../lib/collections";
import { type Changes, CLOSED_STATUSES, HANDOFF_LISTS, MOVES } from "../../model";
import type { Group } from "../new-task";
import type { Event } from "./history";

export const HANDOFF_GROUPS: readonly Group[] = [
  ["summary"],
  ...HANDOFF_LISTS.map(([list]): Group => [list]),
];

export interface Side<T> {
  record: T;
  history: readonly Event[];
}

export interface Conflict {
  field: string;
  kept: "local" | "incoming";
  local: unknown;
  incoming: unknown;
  /** Why it was not simply the later change that won: the other would undo finished work, or has no time. */
  reason?: "finished" | "undated";
}

type Values = Record<string, unknown>;

/** The later change to each group wins, unless it would undo finished work. Both directions order the events alike, so they agree. */
export function reconcile<T extends Values>(
  groups: readonly Group[],
  local: Side<T>,
  incoming: Side<T>,
): { record: T; conflicts: Conflict[] } {
  const record: Values = { ...local.record };
  const conflicts: Conflict[] = [];
  const [mine, theirs] = [uidsOf(local.history), uidsOf(incoming.history)];
  const timeline = inOrder([...local.history, ...incoming.history.filter(({ uid }) => !mine.has(uid))]);
  for (const group of groups) {
    if (!differs([group], local.record, incoming.record)) continue;
    const changes = changesTo(group, timeline);
    const [myLast, theirLast] = [mine, theirs].map((uids) =>
      standing(
        group,
        changes.filter(({ uid }) => uids.has(uid)),
      ).at(-1),
    );
    const winner = standing(group, changes).findLast((event) => event === myLast || event === theirLast);
    const taken = theirLast !== undefined && theirLast !== myLast && theirLast === winner;
    if (taken) for (const field of group) record[field] = incoming.record[field];
    const [lost, seen] = taken ? [myLast, theirs] : [theirLast, mine];
    // It is no conflict if the winner had seen the other value, or that was only how the record began.
    const began = !lost || lost.kind === "added" || (lost.kind === "imported" && lost === changes[0]);
    if (myLast !== theirLast && (began || seen.has(lost.uid))) continue;
    const reason =
      myLast === theirLast
        ? "undated"
        : lost && winner && changes.indexOf(lost) > changes.indexOf(winner)
          ? "finished"
          : undefined;
    for (const field of group) {
      if (
        holdsOf(field) === "time" ||
        isPlaceOfClaim(field) ||
        !differs([[field]], local.record, incoming.record)
      )
        continue;
      const sides = { local: local.record[field], incoming: incoming.record[field] };
      conflicts.push({ field, kept: taken ? "incoming" : "local", ...sides, ...(reason && { reason }) });
    }
  }
  return { record: record as T, conflicts };
}

export function differs(groups: readonly Group[], a: Values, b: Values): boolean {
  return groups.some((group) =>
    group.some((field) => a[field] !== b[field] && !Bun.deepEquals(a[field], b[field])),
  );
}

export function inOrder(events: readonly Event[]): Event[] {
  return events.toSorted((a, b) => (a.at + a.uid < b.at + b.uid ? -1 : 1));
}

/** The values that an event set. */
export function valuesSetBy(event: Event): Values {
  const changes: Changes = JSON.parse(event.changes);
  return Object.fromEntries(
    Object.entries(changes).map(([field, { to }]) => [field, isBlank(to) ? null : to]),
  );
}

/** A field that an event does not state, perhaps because it is newer than the event, was blank. */
export function valueIn(values: Values, field: string): unknown {
  const value = values[field] ?? (BLANK_TASK as Values)[field];
  return isBlank(value) ? null : value;
}

/**
 * An "imported" event states all of a source's values at one time, without saying which had changed. It
 * counts only where it differs from the import before, so a field that the source never touched cannot
 * overrule an edit made here.
 */
function changesTo(group: Group, timeline: readonly Event[]): Event[] {
  let imported: string | undefined;
  return timeline.filter((event) => {
    const values = valuesSetBy(event);
    if (event.kind !== "imported") return group.some((field) => field in values);
    const previous = imported;
    imported = JSON.stringify(group.map((field) => valueIn(values, field)));
    return imported !== previous;
  });
}

/** Leaves out what was done to a closed task by somebody who did not know. Only a reopening undoes it, or finishing it after all. */
function standing(group: Group, changes: readonly Event[]): readonly Event[] {
  if (group[0] !== "status") return changes;
  let closedAs: unknown;
  let statusAtSource: unknown;
  return changes.filter((event) => {
    // Naming a cancelled task's original leaves its state out of the event.
    const {
      from,
      to = event.kind === MOVES.cancel.event ? MOVES.cancel.to : undefined,
    }: Partial<Changes[string]> = (JSON.parse(event.changes) as Changes).status ?? {};
    const left = event.kind === "imported" ? statusAtSource : from;
    if (event.kind === "imported") statusAtSource = to;
    if (closedAs && left !== closedAs && to !== closedAs && to !== "done") return false;
    closedAs = CLOSED_STATUSES.find((status) => status === to);
    return true;
  });
}

function uidsOf(events: readonly Event[]): Set<string> {
  return new Set(events.map(({ uid }) => uid));
}
