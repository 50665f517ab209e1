import { and, eq, isNull, sql } from "drizzle-orm";
import type { Db } from "../db/queries";
import { type SessionRow, sessions } from "../db/schema/sessions";
import { processState } from "../lib/processes";
import type { Task } from "../model";
import type { Caller } from "./caller";
import type { Context } from "./operation";

/** Keeps track of agents' sessions, which is what tells two agents under one name apart. */

export type SessionState = "running" | "gone" | "unknown";

export function findSession({ db, id }: { db: Db; id: string }): SessionRow | undefined {
  return db.select().from(sessions).where(eq(sessions.id, id)).get();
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

/** Notes that the caller's session has written. A sandboxed caller sees no process, and keeps the one that is known. */
export function noteActivity({ db, now, caller, by }: Context & { by: string }): void {
  const { session, worktree = null, branch = null } = caller;
  if (!session) return;
  const seen = { process: session.process, worktree, branch, lastActiveAt: now };
  // In another process it has been resumed.
  const endedAt = sql`iif(excluded.process <> ${sessions.process}, null, ${sessions.endedAt})`;
  db.insert(sessions)
    .values({ id: session.id, name: by, ...seen })
    .onConflictDoUpdate({ target: sessions.id, set: { ...seen, endedAt } })
    .run();
}

export function noteClaim({ by, ...context }: Context & { by?: string | null }): void {
  if (by) updateOwnSession({ ...context, values: { name: by, endedAt: null } });
}

export function updateOwnSession({ db, caller, values }: Context & { values: Partial<SessionRow> }): void {
  if (caller.session) db.update(sessions).set(values).where(eq(sessions.id, caller.session.id)).run();
}
