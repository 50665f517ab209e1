/** Tasks, their states and moves, and the kinds of event. It imports nothing, so the browser can use it too. */

export const STATUSES = ["pending", "claimed", "blocked", "review", "done", "cancelled"] as const;

export type Status = (typeof STATUSES)[number];
export type Counts = Record<Status, number>;

interface State {
  /** Listed by default. */
  active: boolean;
  /** Its owner, if it has one, is still answerable for it. */
  held: boolean;
  /** Left out of counts and columns until some task is in it. */
  quiet: boolean;
  /** The field that holds the time at which a task reached this state. */
  since: "claimedAt" | "blockedAt" | "submittedAt" | "doneAt" | "cancelledAt" | null;
}

// biome-ignore format: a table reads best with one row on each line
export const STATES: Record<Status, State> = {
  pending:   { active: true,  held: false, quiet: false, since: null },
  claimed:   { active: true,  held: true,  quiet: false, since: "claimedAt" },
  blocked:   { active: true,  held: true,  quiet: false, since: "blockedAt" },
  review:    { active: true,  held: true,  quiet: true,  since: "submittedAt" },
  done:      { active: false, held: false, quiet: false, since: "doneAt" },
  cancelled: { active: false, held: false, quiet: true,  since: "cancelledAt" },
};

export const ACTIVE_STATUSES = STATUSES.filter((status) => STATES[status].active);
export const CLOSED_STATUSES = STATUSES.filter((status) => !STATES[status].active);
export const HELD_STATUSES = STATUSES.filter((status) => STATES[status].held);

export function statusesInUse(counts: Counts): Status[] {
  return STATUSES.filter((status) => !STATES[status].quiet || counts[status] > 0);
}

export type MoveName =
  | "claim"
  | "resume"
  | "done"
  | "block"
  | "release"
  | "submit"
  | "accept"
  | "sendBack"
  | "cancel"
  | "reopen"
  | "takeOver";

interface Move {
  from: readonly Status[];
  to: Status;
  owner: "caller" | "kept" | "cleared";
  /** Refused on somebody else's claim, unless forced. */
  guarded: boolean;
  event: EventKind;
  /** The owner gets a message about it, as does any name that its note mentions. */
  tellsOwner: boolean;
  operation: `${"claim" | "finish" | "block" | "release" | "submit" | "cancel" | "reopen"}Task`;
  /** On a button, and in a confirmation. */
  label: string;
  past: string;
  /** In the live views, where they offer it. */
  key: string | null;
}

/** Every way in which a task changes state. Anything else is a conflict. */
// biome-ignore format: a table reads best with one row on each line
export const MOVES: Record<MoveName, Move> = {
  claim:    { from: ["pending", "blocked"],            to: "claimed",   owner: "caller",  guarded: false, event: "claimed",   tellsOwner: false, operation: "claimTask",   label: "Claim",     past: "Claimed",   key: "c" },
  resume:   { from: ["claimed"],                       to: "claimed",   owner: "caller",  guarded: false, event: "claimed",   tellsOwner: false, operation: "claimTask",   label: "Resume",    past: "Resumed",   key: null },
  done:     { from: ["pending", "claimed", "blocked"], to: "done",      owner: "kept",    guarded: true,  event: "done",      tellsOwner: false, operation: "finishTask",  label: "Finish",    past: "Finished",  key: "d" },
  block:    { from: ["pending", "claimed", "blocked"], to: "blocked",   owner: "kept",    guarded: true,  event: "blocked",   tellsOwner: false, operation: "blockTask",   label: "Block",     past: "Blocked",   key: "b" },
  release:  { from: HELD_STATUSES,                     to: "pending",   owner: "cleared", guarded: true,  event: "released",  tellsOwner: false, operation: "releaseTask", label: "Release",   past: "Released",  key: "r" },
  submit:   { from: ["claimed", "blocked"],            to: "review",    owner: "kept",    guarded: true,  event: "submitted", tellsOwner: false, operation: "submitTask",  label: "Submit",    past: "Submitted", key: "v" },
  accept:   { from: ["review"],                        to: "done",      owner: "kept",    guarded: false, event: "done",      tellsOwner: false, operation: "finishTask",  label: "Accept",    past: "Accepted",  key: "y" },
  sendBack: { from: ["review"],                        to: "claimed",   owner: "kept",    guarded: false, event: "sent-back", tellsOwner: true,  operation: "reopenTask",  label: "Send back", past: "Sent back", key: "u" },
  cancel:   { from: [...ACTIVE_STATUSES, "cancelled"], to: "cancelled", owner: "kept",    guarded: false, event: "cancelled", tellsOwner: true,  operation: "cancelTask",  label: "Cancel",    past: "Cancelled", key: "x" },
  reopen:   { from: CLOSED_STATUSES,                   to: "pending",   owner: "cleared", guarded: false, event: "reopened",  tellsOwner: false, operation: "reopenTask",  label: "Reopen",    past: "Reopened",  key: "r" },
  takeOver: { from: ["claimed", "blocked"],            to: "claimed",   owner: "caller",  guarded: false, event: "claimed",   tellsOwner: true,  operation: "claimTask",   label: "Take over", past: "Took over", key: "T" },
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

/** Tests for a message that only says that one of these tasks is blocked. */
export function noticesOf(
  blocked: readonly Task[],
): (message: { notice: Notice | null; taskId: number | null }) => boolean {
  const ids = new Set<number | null>(blocked.map(({ id }) => id));
  return ({ notice, taskId }) => notice === "blocked" && ids.has(taskId);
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
  /** Where it was claimed: the agent's session, if an agent took it, and the checkout. */
  session: string | null;
  worktree: string | null;
  branch: string | null;
  blockedBy: string | null;
  labels: string[];
  /** The files, folders and globs that it works in, from the project's top. */
  paths: string[];
  /** What the task is. The note says how it stands. */
  description: string | null;
  note: string | null;
  /** Who it is meant for. */
  assignee: string | null;
  parent: number | null;
  duplicateOf: number | null;
  /** The tasks that must be done first. */
  after: number[];
  /** Those of its own and its ancestors' prerequisites that are not done. */
  waitingFor: number[];
  /** A cancelled child counts as neither. */
  childrenOpen: number;
  childrenDone: number;
  /** A claim that has been idle for longer than the project allows. */
  stale: boolean;
  /** A claim whose session has ended. */
  gone: boolean;
  /** Blocked by tasks that have all been finished since. */
  canGoOn: boolean;
  plan: Plan | null;
  createdAt: string;
  updatedAt: string;
  claimedAt: string | null;
  blockedAt: string | null;
  /** Kept when the task is sent back, until it loses its owner. */
  submittedAt: string | null;
  doneAt: string | null;
  cancelledAt: string | null;
}

export interface Plan {
  steps: string[];
  acceptance: string[];
  /** The numbers of the ticked items, from 1. Absent while there are none. */
  stepsDone?: number[];
  acceptanceDone?: number[];
}

export const PLAN_LISTS = ["steps", "acceptance"] as const;

export type PlanList = (typeof PLAN_LISTS)[number];

export function planItems(plan: Plan | null, list: PlanList): { text: string; done: boolean }[] {
  const ticked = plan?.[`${list}Done`] ?? [];
  return (plan?.[list] ?? []).map((text, index) => ({ text, done: ticked.includes(index + 1) }));
}

/** A task as it is stored. */
export type TaskRow = Omit<Task, "stale" | "gone" | "canGoOn">;

/** What a task's place among the others decides. It is stored, so that the next ready task is quick to find. */
export type Readiness = Pick<Task, "waitingFor" | "childrenOpen" | "childrenDone">;

/** A child or a prerequisite changes a task with no new time, and consent to a move may have rested on them. */
const SEEN = ["id", "status", "claimedBy", "updatedAt", "waitingFor", "childrenOpen"] as const;

/** A task as somebody saw it before acting on it. */
export type Seen = Pick<Task, (typeof SEEN)[number]>;

export function seenOf(task: Seen): Seen {
  return Object.fromEntries(SEEN.map((key) => [key, task[key]])) as Seen;
}

/** As against being edited or commented on. Whoever meant to move it must then look again. */
export function hasMoved(seen: Seen, now: Seen): boolean {
  return now.status !== seen.status || now.claimedBy !== seen.claimedBy;
}

export function isHeldUp({ waitingFor, childrenOpen }: Readiness): boolean {
  return waitingFor.length > 0 || childrenOpen > 0;
}

export function wasSentBack(task: Pick<Task, "status" | "submittedAt">): boolean {
  return task.status === "claimed" && task.submittedAt !== null;
}

/** Such as "#3, #4 +2". */
export function idList(ids: readonly number[], most = 10): string {
  const shown = ids.slice(0, most).map((id) => `#${id}`);
  return shown.join(", ") + (ids.length > most ? ` +${ids.length - most}` : "");
}

/** Another's task, with those of its paths that are in the way. */
export type Overlap = Pick<Task, "id" | "title" | "status" | "claimedBy" | "paths">;

const NAMED_PATHS = 3;

/** Such as "#3 (codex) in src/auth". */
export function describeOverlap({ id, claimedBy, paths }: Overlap): string {
  const rest = paths.length > NAMED_PATHS ? ` +${paths.length - NAMED_PATHS}` : "";
  return `#${id} (${claimedBy ?? "no name"}) in ${paths.slice(0, NAMED_PATHS).join(", ")}${rest}`;
}

export const HANDOFF_LISTS = [
  ["workingOn", "Working on"],
  ["findings", "Findings"],
  ["nextSteps", "Next steps"],
  ["blockers", "Blockers"],
] as const;

/** The name that stands for everybody. */
export const EVERYBODY = "all";

export const AGENT_NAMES = ["claude", "codex", "gemini"] as const;

export type AgentName = (typeof AGENT_NAMES)[number];

export function isAgent(name: string): name is AgentName {
  return AGENT_NAMES.some((agent) => agent === name);
}

/** What a task may be for, to be meant for this name: `claude` also stands for `claude-auth`. */
export function namesFor(name: string): string[] {
  return [name, ...AGENT_NAMES.filter((agent) => name.startsWith(`${agent}-`))];
}

/** The mentions that reach a name. */
export function addressesOf(name: string): string[] {
  return [...namesFor(name), EVERYBODY];
}

interface Addressed {
  mentions: readonly string[];
  /** The one mention that is for that very name, such as a task's owner, and for no other that it stands for. */
  direct?: string | null;
}

export function reaches({ mentions, direct }: Addressed, name: string): boolean {
  return mentions.some(
    (mention) => mention === name || (mention !== direct && addressesOf(name).includes(mention)),
  );
}

/** A notice is news only to those whom it mentions. */
export function isUnread(
  message: Addressed & { by: string | null; readBy: string[]; notice: Notice | null },
  reader: string | null,
): boolean {
  if (reader === null || message.by === reader || message.readBy.includes(reader)) return false;
  return message.notice === null || reaches(message, reader);
}

export const EVENT_KINDS = [
  "added",
  "updated",
  "claimed",
  "released",
  "blocked",
  "submitted",
  "sent-back",
  "done",
  "cancelled",
  "reopened",
  "imported",
  "overruled",
  "restored",
  "freed",
  "held",
  "messaged",
  "acked",
  "resolved",
  "unresolved",
  "commented",
  "planned",
  "committed",
  "decided",
  "handoff-saved",
  "handoff-edited",
  "handoff-deleted",
] as const;

export type EventKind = (typeof EVENT_KINDS)[number];
/** Such an event gives all of a task's values, and not only those that changed. */
export function statesAll(kind: EventKind): boolean {
  return kind === "added" || kind === "imported";
}

export type Changes = Record<string, { from: unknown; to: unknown }>;

/** What happened to a task, where Pigeon made a message of it. */
export const NOTICES = [...EVENT_KINDS, "unblocked"] as const;

export type Notice = (typeof NOTICES)[number];
