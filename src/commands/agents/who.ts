import { and, desc, inArray, isNotNull } from "drizzle-orm";
import { type SessionRow, sessions } from "../../db/schema/sessions";
import { tasks } from "../../db/schema/tasks";
import { timeBefore } from "../../input/time";
import { byText, subset } from "../../lib/collections";
import { HELD_STATUSES, type Overlap, type Task } from "../../model";
import { defineOperation } from "../operation";
import { type SessionState, sessionStates } from "../sessions";
import { Occupancy } from "../tasks/overlaps";
import { selectTasks } from "../tasks/rows";

export interface Agent {
  name: string;
  state: SessionState;
  /** What it holds: claimed, blocked or in review. */
  claims: (Pick<Task, "id" | "title" | "status"> & { overlaps?: Overlap[] })[];
  session: string | null;
  worktree: string | null;
  branch: string | null;
  lastActiveAt: string;
}

/** For each claim. `show` has the rest. */
export const MOST_OVERLAPS = 5;
const RECENT = "24h";
const ORDER: SessionState[] = ["running", "unknown", "gone"];

export const listAgents = defineOperation({
  name: "listAgents",
  summary: "Show who is working, where, on what, and whether they are still running",
  writes: false,
  input: {},
  run(context): { agents: Agent[] } {
    const { db, now } = context;
    const stateOfId = sessionStates(context);
    const rows = new Map(
      db
        .select()
        .from(sessions)
        .orderBy(desc(sessions.lastActiveAt))
        .all()
        .map((row) => [row.id, row]),
    );
    const held = selectTasks({
      ...context,
      where: and(inArray(tasks.status, HELD_STATUSES), isNotNull(tasks.claimedBy)),
    });
    const occupancy = held.some(({ paths }) => paths.length > 0) ? new Occupancy(context) : null;
    const toClaim = (task: Task): Agent["claims"][number] => {
      const overlaps = occupancy?.overlapping(task, MOST_OVERLAPS) ?? [];
      return { ...subset(task, ["id", "title", "status"]), ...(overlaps.length > 0 && { overlaps }) };
    };
    const agents = Array.from(
      Map.groupBy(held, (task) => `${task.session} ${task.claimedBy}`).values(),
      (claims): Agent => {
        const latest = claims.reduce((a, b) => (a.updatedAt > b.updatedAt ? a : b));
        const row = rows.get(latest.session ?? "");
        return {
          name: latest.claimedBy as string,
          state: stateOfId(latest.session),
          claims: claims.map(toClaim),
          session: latest.session,
          ...subset(row ?? latest, ["worktree", "branch"]),
          lastActiveAt: row?.lastActiveAt ?? latest.updatedAt,
        };
      },
    );
    // Of the sessions that hold nothing: all that are running, and for any other recent name its latest.
    const idle = [...rows.values()].filter(({ id }) => !agents.some(({ session }) => session === id));
    const isRunning = ({ id }: SessionRow): boolean => stateOfId(id) === "running";
    for (const row of [...idle.filter(isRunning), ...idle.filter((other) => !isRunning(other))]) {
      const isNews =
        row.lastActiveAt > timeBefore(now, RECENT) && !agents.some(({ name }) => name === row.name);
      if (!isRunning(row) && !isNews) continue;
      agents.push({
        name: row.name,
        state: stateOfId(row.id),
        claims: [],
        session: row.id,
        ...subset(row, ["worktree", "branch", "lastActiveAt"]),
      });
    }
    const rank = ({ state, name }: Agent): string => `${ORDER.indexOf(state)} ${name}`;
    return { agents: agents.sort(byText(rank)) };
  },
});
