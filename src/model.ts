/** Tasks, their states and moves, and the kinds of event. It imports nothing, so the browser can use it too. */

export const STATUSES = ["pending", "claimed", "blocked", "done"] as const;

export type Status = (typeof STATUSES)[number];
export type Counts = Record<Status, number>;

interface State {
  /** Listed by default. */
  active: boolean;
  /** The field that holds the time at which a task reached this state. */
  since: "claimedAt" | "blockedAt" | "doneAt" | null;
}

export const STATES: Record<Status, State> = {
  pending: { active: true, since: null },
  claimed: { active: true, since: "claimedAt" },
  blocked: { active: true, since: "blockedAt" },
  done: { active: false, since: "doneAt" },
};

export const ACTIVE_STATUSES = STATUSES.filter((status) => STATES[status].active);
export const CLOSED_STATUSES = STATUSES.filter((status) => !STATES[status].active);

export type MoveName = "claim" | "done" | "block" | "release" | "reopen";

interface Move {
  from: readonly Status[];
  to: Status;
  owner: "caller" | "kept" | "cleared";
  /** Refused on somebody else's claim, unless forced. */
  guarded: boolean;
  event: EventKind;
  /** On a button, and in a confirmation. */
  label: string;
  past: string;
  /** In the live views. */
  key: string;
}

/** Every way in which a task changes state. Anything else is a conflict. */
// biome-ignore format: a table reads best with one row on each line
export const MOVES: Record<MoveName, Move> = {
  claim:   { from: ["pending", "blocked"], to: "claimed", owner: "caller",  guarded: false, event: "claimed",  label: "Claim",   past: "Claimed",  key: "c" },
  done:    { from: ACTIVE_STATUSES,        to: "done",    owner: "kept",    guarded: true,  event: "done",     label: "Finish",  past: "Finished", key: "d" },
  block:   { from: ACTIVE_STATUSES,        to: "blocked", owner: "kept",    guarded: true,  event: "blocked",  label: "Block",   past: "Blocked",  key: "b" },
  release: { from: ["claimed", "blocked"], to: "pending", owner: "cleared", guarded: true,  event: "released", label: "Release", past: "Released", key: "r" },
  reopen:  { from: ["done"],               to: "pending", owner: "cleared", guarded: false, event: "reopened", label: "Reopen",  past: "Reopened", key: "r" },
};

export const MOVE_NAMES = Object.keys(MOVES) as MoveName[];

/** The move between two states. Where there is none, one that leads to `to`, and so can say why not. */
export function moveBetween(from: Status, to: Status): MoveName {
  const arriving = MOVE_NAMES.filter((name) => MOVES[name].to === to);
  return arriving.find((name) => MOVES[name].from.includes(from)) ?? (arriving[0] as MoveName);
}

/** The time field that a task gains on reaching `status`, if there is one. */
export function reached(status: Status, at: string): Partial<Record<NonNullable<State["since"]>, string>> {
  const { since } = STATES[status];
  return since ? { [since]: at } : {};
}

export const PRIORITIES = ["low", "normal", "high", "urgent"] as const;

export type Priority = (typeof PRIORITIES)[number];

export interface Task {
  id: number;
  uid: string;
  status: Status;
  priority: Priority;
  title: string;
  url: string | null;
  claimedBy: string | null;
  blockedBy: string | null;
  labels: string[];
  note: string | null;
  /** The tasks that must be done first, and those among them that are not. */
  after: number[];
  waitingFor: number[];
  /** A claim that has been idle for longer than the project allows. */
  stale: boolean;
  plan: Plan | null;
  createdAt: string;
  updatedAt: string;
  claimedAt: string | null;
  blockedAt: string | null;
  doneAt: string | null;
}

export interface Plan {
  steps: string[];
  acceptance: string[];
}

/** A task as it is stored. */
export type TaskRow = Omit<Task, "stale">;

/** What a task's `waitingFor` must be: only a done task satisfies a prerequisite. */
export function waitingForOf(
  after: readonly number[],
  statusOf: (id: number) => Status | undefined,
): number[] {
  return after.filter((id) => statusOf(id) !== "done");
}

/** Such as "#3, #4 +2". */
export function idList(ids: readonly number[], most = 10): string {
  const shown = ids.slice(0, most).map((id) => `#${id}`);
  return shown.join(", ") + (ids.length > most ? ` +${ids.length - most}` : "");
}

export const HANDOFF_LISTS = [
  ["workingOn", "Working on"],
  ["findings", "Findings"],
  ["nextSteps", "Next steps"],
  ["blockers", "Blockers"],
] as const;

export function isUnread(message: { by: string | null; readBy: string[] }, reader: string | null): boolean {
  return reader !== null && message.by !== reader && !message.readBy.includes(reader);
}

export const EVENT_KINDS = [
  "added",
  "updated",
  "claimed",
  "released",
  "blocked",
  "done",
  "reopened",
  "imported",
  "overruled",
  "restored",
  "freed",
  "held",
  "messaged",
  "acked",
  "resolved",
  "commented",
  "planned",
  "committed",
  "decided",
  "handoff-saved",
  "handoff-edited",
  "handoff-deleted",
] as const;

export type EventKind = (typeof EVENT_KINDS)[number];
export type Changes = Record<string, { from: unknown; to: unknown }>;
