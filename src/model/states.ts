import { keysOf } from "../lib/collections";
import type { EventKind } from "./activity";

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
export const MOVES: Record<MoveName, Move> = {
  claim: {
    from: ["pending", "blocked"],
    to: "claimed",
    owner: "caller",
    guarded: false,
    event: "claimed",
    label: "Claim",
    past: "Claimed",
    key: "c",
  },
  done: {
    from: ACTIVE_STATUSES,
    to: "done",
    owner: "kept",
    guarded: true,
    event: "done",
    label: "Finish",
    past: "Finished",
    key: "d",
  },
  block: {
    from: ACTIVE_STATUSES,
    to: "blocked",
    owner: "kept",
    guarded: true,
    event: "blocked",
    label: "Block",
    past: "Blocked",
    key: "b",
  },
  release: {
    from: ["claimed", "blocked"],
    to: "pending",
    owner: "cleared",
    guarded: true,
    event: "released",
    label: "Release",
    past: "Released",
    key: "r",
  },
  reopen: {
    from: ["done"],
    to: "pending",
    owner: "cleared",
    guarded: false,
    event: "reopened",
    label: "Reopen",
    past: "Reopened",
    key: "r",
  },
};

export const MOVE_NAMES = keysOf(MOVES);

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
