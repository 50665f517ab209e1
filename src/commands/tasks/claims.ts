import { and, desc, eq } from "drizzle-orm";
import type { Db } from "../../db/queries";
import { type Activity, events } from "../../db/schema/events";
import { isReady } from "../../db/schema/tasks";
import { invalid, PigeonError, within } from "../../errors";
import { choice, optional, type Parsed, toggle } from "../../input/fields";
import { projectPaths } from "../../input/paths";
import * as values from "../../input/values";
import { subset } from "../../lib/collections";
import {
  describeOverlap,
  idList,
  MOVES,
  type MoveName,
  namesFor,
  type Overlap,
  STATES,
  type Task,
} from "../../model";
import { findTaskRow } from "../find";
import { type Context, defineOperation } from "../operation";
import { isAnothers, refuseIfHeldElsewhere } from "../sessions";
import { applyMove, childrenAreOpen, type Moved, wrongState } from "./apply-move";
import { note } from "./moves";
import { clearTasks, offeredTasks } from "./offers";
import { callerAsHolder, Occupancy } from "./overlaps";
import { findTask, hasLabel, ordering, selectTasks, tasksById } from "./rows";

/** With what a worker needs in order to start without a second call. Each is absent if there is none. */
export interface Claimed extends Moved {
  /** The tasks of others that are in its paths. This one is always there. */
  overlaps: Overlap[];
  partOf?: Pick<Task, "id" | "title" | "status" | "description">;
  /** The latest few, oldest first. */
  comments?: Pick<Activity, "by" | "at" | "text">[];
  moreComments?: true;
}

const LATEST_COMMENTS = 3;

export const claimTask = defineOperation({
  name: "claimTask",
  summary: "Claim the oldest ready task, yours first, or one by id",
  writes: true,
  policy: "claim",
  input: {
    id: optional(values.ref, "The task's id or uid; omit for the next one", { role: "task" }),
    label: optional(values.labels, "Only a task with all of these labels"),
    order: optional(choice(["oldest", "priority"]), "priority takes the most urgent first (default oldest)"),
    paths: optional(projectPaths, "Files, folders or globs to add to its paths"),
    noOverlap: optional(toggle, "Never a task whose paths overlap somebody else's"),
    force: optional(toggle, "Claim this id even if it is not ready, or is meant for somebody else"),
    takeOver: optional(toggle, "Take this id from its owner in one step, and tell them"),
    note,
    ...values.author,
  },
  run({ input, ...context }): Claimed {
    const { id, label, order } = input;
    if (id === undefined ? input.force || input.takeOver : (label ?? order)) {
      throw invalid(
        id === undefined
          ? `${input.force ? "--force" : "--take-over"} needs a task id.`
          : "--label and --order choose a task, so they take no id.",
        "See `pigeon claim --help`.",
      );
    }
    // The write lock is held from before this read, so no other process can take the same task.
    let occupancy: Occupancy | undefined;
    const occupied = (): Occupancy => (occupancy ??= new Occupancy(context));
    const task =
      id === undefined ? nextTask({ ...context, ...input, occupied }) : findTask({ ...context, id });
    const move = moveToClaim({ ...context, ...input, task });
    const paths =
      input.paths && within("--paths", () => projectPaths.read([...task.paths, ...(input.paths ?? [])]));
    const moved = applyMove({ ...context, move, task, input: { ...input, paths } });
    const overlaps = moved.task.paths.length > 0 ? occupied().overlapping(moved.task) : [];
    if (input.noOverlap && overlaps[0]) {
      const message = `Cannot claim task ${task.id}: it overlaps ${describeOverlap(overlaps[0])}.`;
      throw new PigeonError("conflict", message, "Add --wait, or drop --no-overlap.");
    }
    return { ...moved, overlaps, ...background({ ...context, task }) };
  },
});

/** Refuses a task that the caller may not have. */
function moveToClaim(
  options: Context & { task: Task; by?: string; force?: boolean; takeOver?: boolean },
): MoveName {
  const { task, by, force, takeOver } = options;
  const owned = task.status !== "pending" && task.claimedBy !== null && task.claimedBy !== by;
  if (takeOver && MOVES.takeOver.from.includes(task.status)) return "takeOver";
  if (!owned && !force && STATES[task.status].held) refuseIfHeldElsewhere(options);
  const isForcedFrom = force && task.status === "claimed" && isAnothers(options);
  const move = !owned && (task.gone || isForcedFrom) ? "resume" : "claim";
  if (owned || !MOVES[move].from.includes(task.status)) throw wrongState({ move, task });
  if (!force && move === "claim") refuseUnlessFree(options);
  return move;
}

/** It names every cause, since --force overrides them all. */
function refuseUnlessFree(options: Context & { task: Task; by?: string }): void {
  const { task, by } = options;
  const refusal = (cause: string, fix: string): PigeonError =>
    new PigeonError("conflict", `Cannot claim task ${task.id}: it ${cause}.`, `${fix}, or add --force.`, [
      "force",
    ]);
  const refusals: PigeonError[] = [];
  if (task.waitingFor.length > 0) {
    const dropped = tasksById({ ...options, ids: task.waitingFor }).find(
      ({ status }) => status === "cancelled",
    );
    const fix = dropped
      ? `#${dropped.id} was cancelled: remove it with \`pigeon update ID --remove-after ${dropped.id}\``
      : "Finish those first";
    refusals.push(refusal(`waits for ${idList(task.waitingFor)}`, fix));
  }
  if (task.childrenOpen > 0) refusals.push(childrenAreOpen({ ...options, move: "claim" }));
  // Whoever already owns a blocked task is only resuming it.
  if (task.assignee !== null && task.claimedBy === null && !(by && namesFor(by).includes(task.assignee)))
    refusals.push(
      refusal(`is meant for ${task.assignee}`, by ? "Leave it to them" : "Give your name with --by"),
    );
  const [first] = refusals;
  if (first)
    throw new PigeonError(
      first.code,
      refusals.map(({ message }) => message).join(" "),
      first.hint,
      first.needs,
    );
}

function background({ db, task }: { db: Db; task: Task }): Omit<Claimed, keyof Moved | "overlaps"> {
  const comments = db
    .select({ by: events.by, at: events.at, text: events.text })
    .from(events)
    .where(and(eq(events.taskId, task.id), eq(events.kind, "commented")))
    .orderBy(desc(events.at), desc(events.id))
    .limit(LATEST_COMMENTS + 1)
    .all();
  return {
    ...(task.parent !== null && {
      partOf: subset(findTaskRow({ db, id: task.parent }), ["id", "title", "status", "description"]),
    }),
    ...(comments.length > 0 && { comments: comments.slice(0, LATEST_COMMENTS).reverse() }),
    ...(comments.length > LATEST_COMMENTS && { moreComments: true }),
  };
}

/** The first task that is clear of others' paths, or else the first of all. */
function nextTask(
  options: Context & Omit<Parsed<typeof claimTask.input>, "id"> & { occupied: () => Occupancy },
): Task {
  const { paths = [], noOverlap, occupied } = options;
  const where = and(...(options.label ?? []).map(hasLabel));
  const wanted = { ...options, where, orderBy: ordering(options.order), limit: 1 };
  const [first] = offeredTasks(wanted);
  if (first) {
    if (first.paths.length + paths.length === 0) return first;
    const holder = callerAsHolder(options);
    const isTaken = occupied().takenFrom(holder);
    const clear = first.paths.some(isTaken) ? clearTasks({ ...wanted, isTaken })[0] : first;
    if (!noOverlap || (clear && !paths.some(isTaken))) return clear ?? first;
    const [inTheWay] = occupied().overlapping({ ...holder, paths: clear ? paths : first.paths });
    const cause = clear ? "--paths" : `Every ready task overlaps somebody else's: #${first.id}`;
    const message = `${cause} overlaps ${describeOverlap(inTheWay as Overlap)}.`;
    throw new PigeonError("nothing_to_claim", message, "Add --wait, or drop --no-overlap.");
  }
  const [anothers] = selectTasks({ ...options, where: and(isReady, where), limit: 1 });
  throw new PigeonError(
    "nothing_to_claim",
    `No task ${options.label?.length ? `labelled ${options.label} ` : ""}is ready to claim${anothers ? ", except those meant for somebody else" : ""}.`,
    "`pigeon list` shows the queue.",
  );
}
