/** The files that an agent edits, as its hook reports them. This is bookkeeping, so it writes no event. */

import { desc, eq } from "drizzle-orm";
import { tasks } from "../../db/schema/tasks";
import { optional, type Parsed, required } from "../../input/fields";
import { PATH_LIMITS, projectPaths } from "../../input/paths";
import * as values from "../../input/values";
import { PathIndex } from "../../lib/path-overlap";
import type { Overlap, Task } from "../../model";
import { type Context, defineOperation } from "../operation";
import { ownSession, updateOwnSession } from "../sessions";
import { callerAsHolder, type Holder, Occupancy } from "../tasks/overlaps";
import { taskColumns } from "../tasks/rows";

/** A file that the agent has edited, and the task of somebody else's that it belongs to. */
export interface Collision {
  file: string;
  task: Overlap;
}

interface Findings {
  /** Those that the agent has not been told of. */
  collisions: Collision[];
  /** The task that it holds, with its paths as they should be, if it lacks one of the files. */
  widened?: Pick<Task, "id" | "paths">;
}

const REMEMBERED = 2000;

const input = {
  by: { ...values.by, required: true } as const,
  files: required(projectPaths, "The files that were edited"),
  subagent: optional(values.title, "The subagent that edited them, which is told apart from its parent"),
};

type Call = Context & { input: Parsed<typeof input> };

/** Most edits are of a file that is already known, and this finds that out without writing. */
export const peekEdits = defineOperation({
  name: "peekEdits",
  summary: "Find what is new about the files that the caller's session has edited",
  writes: false,
  input,
  run: examine,
});

export const noteEdits = defineOperation({
  name: "noteEdits",
  summary: "Add edited files to the caller's task, and get the overlaps that it has not been told of",
  writes: true,
  input,
  run(call): Findings {
    const findings = examine(call);
    const { collisions, widened } = findings;
    if (widened) call.db.update(tasks).set({ paths: widened.paths }).where(eq(tasks.id, widened.id)).run();
    const told = collisions.map((collision) => keyOf({ ...call.input, ...collision }));
    if (told.length > 0)
      updateOwnSession({ ...call, values: { toldOf: [...toldOf(call), ...told].slice(-REMEMBERED) } });
    return findings;
  },
});

function examine(call: Call): Findings {
  const { db, input } = call;
  const occupancy = new Occupancy(call);
  const holder = callerAsHolder({ ...call, by: input.by });
  // A session that claimed under --by holds that task too.
  const isOwn = (task: Holder): boolean =>
    (task.session !== null && task.session === holder.session) || occupancy.isHeldBy(task, holder);
  const own = new Set(occupancy.tasks.filter(isOwn).map(({ id }) => id));
  const known = new Set(toldOf(call));
  const collisions = input.files
    .flatMap((file) => occupancy.overlapping({ ...holder, paths: [file] }).map((task) => ({ file, task })))
    .filter((collision) => !own.has(collision.task.id) && !known.has(keyOf({ ...input, ...collision })));

  const claims = db
    .select(taskColumns("id", "claimedBy", "session", "paths"))
    .from(tasks)
    .where(eq(tasks.status, "claimed"))
    .orderBy(desc(tasks.claimedAt))
    .all()
    .filter(isOwn);
  const covered = new PathIndex(claims.flatMap(({ paths }) => paths));
  const added = input.files.filter((file) => !covered.some(file, () => true));
  const [latest] = claims;
  if (!latest || added.length === 0 || latest.paths.length >= PATH_LIMITS.paths) return { collisions };
  return {
    collisions,
    widened: { id: latest.id, paths: [...latest.paths, ...added].slice(0, PATH_LIMITS.paths) },
  };
}

function toldOf(context: Context): string[] {
  return ownSession(context)?.toldOf ?? [];
}

function keyOf({ file, task, subagent = "" }: Collision & { subagent?: string }): string {
  return `${task.id} ${task.claimedBy} ${subagent} ${file}`;
}
