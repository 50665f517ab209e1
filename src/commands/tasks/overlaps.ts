/** Which tasks are in each other's files. It only advises: nothing is locked. */

import { and, inArray, or, type SQL, sql } from "drizzle-orm";
import { among, type Db } from "../../db/queries";
import { hasPaths, tasks } from "../../db/schema/tasks";
import { addTo } from "../../lib/collections";
import { PathIndex, plainOverlaps } from "../../lib/path-overlap";
import { HELD_STATUSES, type Overlap, STATES, type Task } from "../../model";
import type { Context } from "../operation";
import { type SessionState, sessionStates } from "../sessions";
import { taskColumns } from "./rows";

export type Holder = Pick<Task, "claimedBy" | "session">;

/** A task whose paths count. */
export type Occupant = Holder & Pick<Task, "id" | "title" | "status" | "paths">;

const FEW_PATHS = 10;

export function occupies({ status, claimedBy }: Pick<Task, "status" | "claimedBy">): boolean {
  return STATES[status].held && (status !== "blocked" || claimedBy !== null);
}

export function callerAsHolder({ caller, by }: Pick<Context, "caller"> & { by?: string }): Holder {
  return { claimedBy: by ?? null, session: caller.session?.id ?? null };
}

/** The paths that are being worked in now. */
export class Occupancy {
  readonly tasks: Occupant[];
  readonly #byPath = new Map<string, Occupant[]>();
  readonly #index: PathIndex;
  readonly #stateOf: (session: string | null) => SessionState;

  constructor(context: Context) {
    this.tasks = context.db
      .select(taskColumns("id", "title", "status", "claimedBy", "session", "paths"))
      .from(tasks)
      .where(and(hasPaths, inArray(tasks.status, HELD_STATUSES)))
      .all()
      .filter(occupies)
      .sort((a, b) => a.id - b.id);
    for (const task of this.tasks) for (const path of task.paths) addTo(this.#byPath, path, task);
    this.#index = new PathIndex(this.#byPath.keys());
    this.#stateOf = sessionStates(context);
  }

  /** A test for whether a path is in somebody else's task. */
  takenFrom(holder: Holder): (path: string) => boolean {
    const isAnothers = (other: string): boolean =>
      this.#byPath.get(other)?.some((task) => !this.isHeldBy(task, holder)) === true;
    return (path) => this.#index.some(path, isAnothers);
  }

  /** The tasks of others that are in these paths, oldest first. */
  overlapping(
    work: Holder & { id?: number; paths: readonly string[] },
    most = Number.POSITIVE_INFINITY,
  ): Overlap[] {
    const found = new Map<Occupant, Set<string>>();
    const note = (other: string): boolean =>
      (this.#byPath.get(other) ?? []).some((task) => {
        if (task.id !== work.id && !this.isHeldBy(task, work))
          found.set(task, (found.get(task) ?? new Set()).add(other));
        return found.size >= most;
      });
    work.paths.some((path) => this.#index.some(path, note));
    return Array.from(found, ([{ session: _, ...task }, paths]) => ({
      ...task,
      paths: task.paths.filter((path) => paths.has(path)),
    })).sort((a, b) => a.id - b.id);
  }

  /** Two windows under one name are two workers. Claims with no name may be anybody's. */
  isHeldBy(task: Holder, { claimedBy, session }: Holder): boolean {
    if (claimedBy === null || task.claimedBy !== claimedBy) return false;
    const sessions = [task.session, session];
    return task.session === session || sessions.some((id) => id === null || this.#stateOf(id) === "gone");
  }
}

/** What a task is in the way of, or would be once it is claimed. */
export function overlapsOf({ task, ...context }: Context & { task: Task }): Overlap[] {
  return task.paths.length > 0 && STATES[task.status].active ? new Occupancy(context).overlapping(task) : [];
}

/** Of the tasks that pass `where`, those whose paths can name a file that one of these can. */
export function touching(options: { db: Db; paths: readonly string[]; where: SQL | undefined }): SQL {
  const { db, paths, where } = options;
  const wanted = new PathIndex(paths);
  const rows = db
    .select({ id: tasks.id, paths: tasks.paths })
    .from(tasks)
    .where(and(hasPaths, where, paths.length > FEW_PATHS ? undefined : or(...paths.map(mayTouch))))
    .all();
  return among(
    tasks.id,
    rows.flatMap((row) => (row.paths.some((path) => wanted.some(path, () => true)) ? row.id : [])),
  );
}

/** Rules most tasks out before they are read. */
function mayTouch(path: string): SQL | undefined {
  const { equalTo, startingWith } = plainOverlaps(path);
  const isListed = sql`exists (select 1 from json_each(${JSON.stringify(equalTo)}) where instr(',' || paths || ',', ',' || value || ','))`;
  return or(
    sql`instr(paths, ${startingWith})`,
    sql`paths glob '*[*?[]*'`,
    among(tasks.paths, equalTo),
    and(sql`instr(paths, ',')`, isListed),
  );
}
