/** Keeps track of agents' sessions, which is what tells two agents under one name apart. */

import { and, eq, isNull, type SQL, sql } from "drizzle-orm";
import { among, type Db, preparedOnce } from "../db/queries";
import { type SessionRow, sessions } from "../db/schema/sessions";
import { tasks } from "../db/schema/tasks";
import { PigeonError } from "../errors";
import { processState } from "../lib/processes";
import type { Task } from "../model";
import type { Caller } from "./caller";
import type { Context } from "./operation";

export type SessionState = "running" | "gone" | "unknown";

const selectSession = preparedOnce((db) =>
  db
    .select()
    .from(sessions)
    .where(eq(sessions.id, sql.placeholder("id")))
    .prepare(),
);

export function findSession({ db, id }: { db: Db; id: string }): SessionRow | undefined {
  return selectSession(db).get({ id });
}

export function stateOf({ endedAt, process }: SessionRow): SessionState {
  if (endedAt) return "gone";
  return process ? processState(process) : "unknown";
}

/** Looks each session up once. The caller's own is running, whatever can be seen of it from here. */
export function sessionStates({ db, caller }: Context): (id: string | null) => SessionState {
  const known = new Map<string | null | undefined, SessionState>([
    [null, "unknown"],
    [caller.session?.id, "running"],
  ]);
  return (id) => {
    if (!known.has(id)) {
      const row = findSession({ db, id: id as string });
      known.set(id, row ? stateOf(row) : "unknown");
    }
    return known.get(id) as SessionState;
  };
}

/** True if both the caller and the claim have a session, and they differ. */
export function isAnothers({ caller, task }: Context & { task: Task }): boolean {
  return task.session !== null && caller.session !== undefined && task.session !== caller.session.id;
}

/**
 * Refuses to move what another session holds while that one is running. A sandbox hides its process, but a session
 * that a hook has seen counts as running until a hook sees it end or gone.
 */
export function refuseIfHeldElsewhere(options: Context & { task: Task }): void {
  const { db, task } = options;
  const holder = isAnothers(options) ? findSession({ db, id: task.session as string }) : undefined;
  if (!holder) return;
  const state = stateOf(holder);
  if (state === "gone" || (state === "unknown" && (holder.process === null || holder.heardUpTo === null)))
    return;
  const message = `Task ${task.id} is ${task.claimedBy}'s claim, from another session that is still running.`;
  throw new PigeonError(
    "conflict",
    message,
    "Leave it to that session, or add --force. `pigeon who` shows where it is.",
    ["force"],
  );
}

/** The sessions in this state that hold a claim. */
export function claimingSessions(options: Context & { state: SessionState }): string[] {
  const stateOf = sessionStates(options);
  const rows = options.db
    .selectDistinct({ session: tasks.session })
    .from(tasks)
    .where(eq(tasks.status, "claimed"))
    .all();
  return rows.flatMap(({ session }) =>
    session !== null && stateOf(session) === options.state ? session : [],
  );
}

export function goneClaims(context: Context): SQL | undefined {
  return and(
    eq(tasks.status, "claimed"),
    among(tasks.session, claimingSessions({ ...context, state: "gone" })),
  );
}

/** The caller, in the session that its process is in now. */
export function inCurrentSession({ db, caller }: Pick<Context, "db" | "caller">): Caller {
  const { session } = caller;
  if (!session?.mayBeOld || !session.process || !findSession({ db, id: session.id })?.endedAt) return caller;
  const successor = db
    .select({ id: sessions.id })
    .from(sessions)
    .where(and(eq(sessions.process, session.process), isNull(sessions.endedAt)))
    .get();
  return { ...caller, session: { ...session, ...successor } };
}

/** Notes that the caller's session has written, and so has not ended. */
export function noteActivity({ db, now, caller, by }: Context & { by: string }): void {
  const { session, worktree = null, branch = null } = caller;
  if (!session) return;
  const known = findSession({ db, id: session.id });
  // A sandboxed caller sees no process, and keeps the one that is known.
  const process = runsElsewhere({ known, caller }) ? undefined : session.process;
  const seen = { process, worktree, branch, lastActiveAt: now, endedAt: null };
  if (known) db.update(sessions).set(seen).where(eq(sessions.id, session.id)).run();
  else
    db.insert(sessions)
      .values({ id: session.id, name: by, ...seen })
      .run();
}

/** True if a second window has opened the caller's session, and the first is still there. */
export function runsElsewhere({
  known,
  caller: { session },
}: {
  known?: SessionRow;
  caller: Caller;
}): boolean {
  return Boolean(
    session?.process &&
      known?.process &&
      !Bun.deepEquals(known.process, session.process) &&
      stateOf(known) === "running",
  );
}

export function noteClaim({ by, ...context }: Context & { by?: string | null }): void {
  if (by && ownSession(context)?.name !== by) updateOwnSession({ ...context, values: { name: by } });
}

export function updateOwnSession({ db, caller, values }: Context & { values: Partial<SessionRow> }): void {
  if (caller.session) db.update(sessions).set(values).where(eq(sessions.id, caller.session.id)).run();
}

export function ownSession({ db, caller }: Context): SessionRow | undefined {
  return caller.session && findSession({ db, id: caller.session.id });
}
