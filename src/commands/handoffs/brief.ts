import { and, desc, eq, gt, isNotNull, isNull, ne, not, or, type SQL } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { among, countRows } from "../../db/queries";
import { decisions } from "../../db/schema/decisions";
import { type Activity, events } from "../../db/schema/events";
import { type Handoff, handoffs } from "../../db/schema/handoffs";
import { messages } from "../../db/schema/messages";
import { tasks } from "../../db/schema/tasks";
import { by } from "../../input/values";
import { clip } from "../../lib/clip";
import { keysOf, recordFrom, subset } from "../../lib/collections";
import { type Counts, type EventKind, MOVE_NAMES, MOVES, type Overlap, type Task } from "../../model";
import { newestDecisions, standing } from "../decisions/decisions";
import { selectActivity } from "../events/activity";
import { resumableTasks } from "../inbox/blocked";
import { toReview } from "../inbox/inbox";
import { unreadMentions } from "../messages/filters";
import { selectMessages } from "../messages/rows";
import { type Context, defineOperation } from "../operation";
import { queueStatus } from "../queue/status";
import { claimingSessions, goneClaims } from "../sessions";
import { namesDoneTasks } from "../tasks/blockers";
import { reasonSentBack } from "../tasks/moves";
import { clearTasks, offeredTasks } from "../tasks/offers";
import { callerAsHolder, type Holder, Occupancy } from "../tasks/overlaps";
import { idleSince, ordering, selectTasks, staleSince } from "../tasks/rows";
import { lastHandoff, latestOfEach, newestHandoffs, undeleted } from "./handoffs";

/** The first few of `total`. */
export interface Some<T> {
  items: T[];
  total: number;
}

const TASK_KEYS = [
  "id",
  "title",
  "status",
  "priority",
  "claimedBy",
  "blockedBy",
  "gone",
  "canGoOn",
  "assignee",
  "note",
] as const;
const CHANGE_KEYS = ["kind", "by", "intent", "taskId", "title", "text"] as const;

export type BriefTask = Pick<Task, (typeof TASK_KEYS)[number]>;
export type BriefChange = Pick<Activity, (typeof CHANGE_KEYS)[number]>;
type Said = { id: number; by: string | null; text: string };

export interface Brief {
  handoff:
    | (Pick<Handoff, "id" | "by" | "createdAt" | "summary"> & Record<"nextSteps" | "blockers", Some<string>>)
    | null;
  newerHandoffs: Some<Pick<Handoff, "id" | "by">>;
  /** The latest of every other name, newest first. */
  otherHandoffs: Some<Pick<Handoff, "id" | "by" | "createdAt">>;
  /** Where `changes` starts: the handoff's cursor, or 0 with no handoff. */
  since: number;
  /** The newest of each sort: moves, new tasks, comments, commits and edits. */
  changes: Some<BriefChange>;
  next: (BriefTask & { overlaps?: Overlap })[];
  /** The caller's claims that came back from review, each with the reason as its note. */
  sentBack: Some<BriefTask>;
  canGoOn: Some<BriefTask>;
  /** Held tasks that are in the paths of somebody else's, the caller's first. */
  overlaps: Some<{ id: number; claimedBy: string | null; with: Overlap }>;
  /** What others have submitted. */
  review: Some<BriefTask>;
  blockers: Some<BriefTask>;
  decisions: Some<Said>;
  stale: Some<BriefTask>;
  /** Other names' claims whose sessions have ended. The caller's own are in `next`. */
  gone: Some<BriefTask>;
  mentions: Some<Said>;
  counts: Counts;
  cursor: number;
}

const FEW = 5;
const CANDIDATES = 3;
const AUTHORS = 50;
const TEXT = 200;
const SUMMARY = 800;
/** How far back the diff looks for examples. Its total still counts everything. */
const RECENT_EVENTS = 1000;
const SORTS: readonly (readonly EventKind[])[] = [
  MOVE_NAMES.map((move) => MOVES[move].event),
  ["added"],
  ["commented"],
  ["committed"],
  ["updated", "planned"],
];

export const briefMe = defineOperation({
  name: "briefMe",
  summary: "Show the last handoff, what has changed since, and what to do next",
  writes: false,
  input: { by },
  run({ input, ...context }): Brief {
    const { db } = context;
    const { counts, stale, cursor } = queueStatus.run({ ...context, input: {} });
    const handoff = lastHandoff({ db, by: input.by });
    const since = handoff?.cursor ?? 0;
    const firstTasks = (where: SQL | undefined, total: number): Some<BriefTask> => ({
      items: total > 0 ? selectTasks({ ...context, where, limit: FEW }).map(toBriefTask) : [],
      total,
    });
    const counted = <T>(items: T[], table: SQLiteTable, where?: SQL): Some<T> => ({
      items,
      total: items.length < FEW ? items.length : countRows(db, table, where),
    });
    const someTasks = (where: SQL | undefined, atMost: number): Some<BriefTask> =>
      counted(firstTasks(where, atMost).items, tasks, where);
    const sentBack = someTasks(
      and(
        eq(tasks.status, "claimed"),
        isNotNull(tasks.submittedAt),
        input.by === undefined ? undefined : eq(tasks.claimedBy, input.by),
      ),
      counts.claimed,
    );
    const resumable = counts.blocked > 0 ? resumableTasks({ ...context, name: input.by }).toArray() : [];
    const authors = handoff ? latestOfEach({ db }).filter(({ by }) => by !== handoff.by) : [];
    const newer = and(gt(handoffs.createdAt, handoff?.createdAt ?? ""), undeleted);
    const unread = input.by && unreadMentions({ ...context, by: input.by });
    const others = handoff ? newestHandoffs({ db, where: newer, limit: FEW }) : [];
    const mentions = unread
      ? selectMessages({ db, where: unread, orderBy: desc(messages.id), limit: FEW })
      : [];
    const occupancy = new Occupancy(context);
    return {
      handoff: handoff ? toBriefHandoff({ ...context, handoff }) : null,
      newerHandoffs: counted(
        others.map(({ id, by }) => ({ id, by })),
        handoffs,
        newer,
      ),
      otherHandoffs: { items: authors.slice(0, AUTHORS), total: authors.length },
      since,
      changes: sampleChanges({ ...context, since, cursor }),
      next: candidates({ ...context, by: input.by, occupancy }),
      overlaps: overlapsAmongHeld({ ...context, by: input.by, occupancy }),
      sentBack: {
        ...sentBack,
        items: sentBack.items.map((task) => abridge({ ...task, note: reasonSentBack({ db, id: task.id }) })),
      },
      canGoOn: { items: resumable.slice(0, FEW).map(toBriefTask), total: resumable.length },
      review: someTasks(toReview(input.by), counts.review),
      blockers: firstTasks(eq(tasks.status, "blocked"), counts.blocked),
      decisions: counted(
        newestDecisions({ db, where: standing({ db }), limit: FEW }).map(toSaid),
        decisions,
        standing({ db }),
      ),
      stale: firstTasks(idleSince(staleSince(context)), stale),
      gone: someTasks(
        counts.claimed > 0
          ? and(goneClaims(context), input.by === undefined ? undefined : ne(tasks.claimedBy, input.by))
          : undefined,
        counts.claimed,
      ),
      mentions: counted(
        mentions.map((message) => toSaid({ ...message, text: message.body })),
        messages,
        unread || undefined,
      ),
      counts,
      cursor,
    };
  },
});

/** The caller's own claims, then ready work, of which that in others' paths comes last. */
function candidates(options: Context & { by?: string; occupancy: Occupancy }): Brief["next"] {
  const best = { ...options, orderBy: ordering("priority"), limit: CANDIDATES };
  const { by, caller, occupancy } = options;
  // What another running session holds under the same name is not the caller's to work on.
  const others = caller.session
    ? claimingSessions({ ...options, state: "running" }).filter((id) => id !== caller.session?.id)
    : [];
  const notTheirs = or(isNull(tasks.session), not(among(tasks.session, others)));
  const own = by
    ? selectTasks({ ...best, where: and(eq(tasks.status, "claimed"), eq(tasks.claimedBy, by), notTheirs) })
    : [];
  const holder = callerAsHolder(options);
  const isTaken = occupancy.takenFrom(holder);
  const offered = offeredTasks(best);
  const overlapping = offered.filter(({ paths }) => paths.some(isTaken));
  const ready = overlapping.length > 0 ? [...clearTasks({ ...best, isTaken }), ...overlapping] : offered;
  return [...own, ...ready].slice(0, CANDIDATES).map((task) => {
    const [overlap] =
      task.status === "pending" ? occupancy.overlapping({ ...holder, paths: task.paths }, 1) : [];
    return { ...toBriefTask(task), ...(overlap && { overlaps: abridge(overlap) }) };
  });
}

/** A pair is named once. */
function overlapsAmongHeld(options: Context & { by?: string; occupancy: Occupancy }): Brief["overlaps"] {
  const { occupancy } = options;
  const isOwn = (task: Holder): number => Number(occupancy.isHeldBy(task, callerAsHolder(options)));
  const named = new Map<number, Brief["overlaps"]["items"][number]>();
  for (const task of occupancy.tasks.toSorted((a, b) => isOwn(b) - isOwn(a))) {
    const other = occupancy.overlapping(task, FEW).find(({ id }) => named.get(id)?.with.id !== task.id);
    if (other) named.set(task.id, { id: task.id, claimedBy: task.claimedBy, with: other });
  }
  return { items: [...named.values()].slice(0, FEW), total: named.size };
}

/** Takes from each sort in turn, so that fifty new tasks cannot crowd out one move. */
function sampleChanges(options: Context & { since: number; cursor: number }): Some<BriefChange> {
  const { db, since, cursor } = options;
  const recent = db
    .select({ id: events.id, kind: events.kind })
    .from(events)
    .where(gt(events.id, since))
    .orderBy(desc(events.id))
    .limit(RECENT_EVENTS)
    .all();
  const ranked = SORTS.flatMap((kinds) =>
    recent
      .filter(({ kind }) => kinds.includes(kind))
      .slice(0, FEW)
      .map(({ id }, rank) => ({ id, rank })),
  );
  const ids = ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, 2 * FEW)
    .map(({ id }) => id);
  const items = selectActivity({ db, where: among(events.id, ids) })
    .sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
    .map((entry) => abridge(subset(entry, CHANGE_KEYS)));
  // A restore leaves a gap in the ids, so they stand in for the count only when it is large.
  return { items, total: recent.length < RECENT_EVENTS ? recent.length : cursor - since };
}

function toBriefHandoff(options: Context & { handoff: Handoff }): Brief["handoff"] {
  const { id, by, createdAt, summary, nextSteps, blockers } = options.handoff;
  const some = (texts: string[]): Some<string> => ({
    items: texts.slice(0, FEW).map((text) => clip(text, TEXT)),
    total: texts.length,
  });
  // A blocker that names only finished tasks is over. It is still counted, in case its number meant something else.
  const stillBlocks = (text: string): boolean => !namesDoneTasks({ db: options.db, text });
  return {
    id,
    by,
    createdAt,
    summary: clip(summary, SUMMARY),
    nextSteps: some(nextSteps),
    blockers: { ...some(blockers.filter(stillBlocks)), total: blockers.length },
  };
}

function toBriefTask(task: Task): BriefTask {
  return abridge(subset(task, TASK_KEYS));
}

function toSaid(said: Said): Said {
  return abridge(subset(said, ["id", "by", "text"]));
}

function abridge<T extends object>(record: T): T {
  const cut = (value: unknown): unknown => (typeof value === "string" ? clip(value, TEXT) : value);
  return recordFrom(keysOf(record), (key) => cut(record[key])) as T;
}
