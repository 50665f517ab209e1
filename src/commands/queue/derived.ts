import type { Db } from "../../db/queries";
import { links } from "../../db/schema/derived";
import { taskCounts } from "../../db/schema/task-counts";
import { tasks } from "../../db/schema/tasks";
import { recordFrom } from "../../lib/collections";
import { type Counts, STATUSES, type Status, type Task, waitingForOf } from "../../model";
import { recordEvent } from "../events/record";
import { defineOperation } from "../operation";
import { clearIndex } from "../search/text-index";
import { readinessChange, storeLinks, storeWaitingFor } from "../tasks/prerequisites";
import { countTasks } from "./status";

/** Counts, readiness and links are stored to keep commands quick. These check them against the tasks. */

export interface Drift {
  /** The states whose stored count is wrong. */
  counts: Status[];
  /** The tasks whose stored readiness or links are wrong. */
  tasks: number[];
}

export function findDrift({ db }: { db: Db }): Drift {
  return survey({ db }).drift;
}

export const rebuildDerived = defineOperation({
  name: "rebuildDerived",
  summary: "Work out the stored counts, readiness and search index again",
  writes: true,
  input: {},
  run({ input: _, ...context }): { repaired: Drift } {
    const { db } = context;
    const { drift, counts, wrong } = survey({ db });
    db.delete(taskCounts).run();
    db.insert(taskCounts)
      .values(STATUSES.map((status) => ({ status, count: counts[status] })))
      .run();
    for (const { task, waitingFor } of wrong) {
      storeLinks({ db, ...task });
      storeWaitingFor({ db, id: task.id, waitingFor });
      const change = readinessChange({ task, waitingFor });
      if (change) recordEvent({ ...context, author: {}, ...change });
    }
    clearIndex({ db });
    return { repaired: drift };
  },
});

type Stored = Pick<Task, "id" | "status" | "after" | "waitingFor">;

function survey({ db }: { db: Db }): {
  drift: Drift;
  counts: Counts;
  wrong: { task: Stored; waitingFor: number[] }[];
} {
  const { id, status, after, waitingFor } = tasks;
  const rows = db.select({ id, status, after, waitingFor }).from(tasks).orderBy(id).all();
  const statuses = new Map(rows.map((task) => [task.id, task.status]));
  const linked = Map.groupBy(db.select().from(links).orderBy(links.afterId).all(), ({ taskId }) => taskId);
  const wrong = rows
    .map((task) => ({ task, waitingFor: waitingForOf(task.after, (other) => statuses.get(other)) }))
    .filter(({ task, waitingFor }) => {
      const linkedTo = linked.get(task.id)?.map(({ afterId }) => afterId) ?? [];
      return waitingFor.join() !== task.waitingFor.join() || linkedTo.join() !== task.after.join();
    });
  const counts = recordFrom(STATUSES, (state) => rows.filter((task) => task.status === state).length);
  const stored = countTasks({ db });
  const drift = {
    counts: STATUSES.filter((state) => stored[state] !== counts[state]),
    tasks: wrong.map(({ task }) => task.id),
  };
  return { drift, counts, wrong };
}
