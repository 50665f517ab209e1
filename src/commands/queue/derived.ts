/** Counts, readiness and links are stored to keep commands quick. These check them against the tasks. */

import type { Db } from "../../db/queries";
import { links } from "../../db/schema/derived";
import { taskCounts } from "../../db/schema/task-counts";
import { tasks } from "../../db/schema/tasks";
import { recordFrom } from "../../lib/collections";
import { type Counts, type Readiness, STATUSES, type Status } from "../../model";
import { recordEvent } from "../events/record";
import { defineOperation } from "../operation";
import { clearIndex } from "../search/text-index";
import { storeLinks } from "../tasks/links";
import {
  hasReadiness,
  type Linked,
  READINESS,
  readinessAmong,
  readinessEvent,
  storeReadiness,
} from "../tasks/readiness";
import { taskColumns } from "../tasks/rows";
import { countTasks } from "./status";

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
    for (const { task, readiness } of wrong) {
      storeLinks({ db, ...task });
      storeReadiness({ db, id: task.id, ...readiness });
      const event = readinessEvent({ task, readiness });
      if (event) recordEvent({ ...context, author: {}, ...event });
    }
    clearIndex({ db });
    return { repaired: drift };
  },
});

function survey({ db }: { db: Db }): {
  drift: Drift;
  counts: Counts;
  wrong: { task: Linked & Readiness; readiness: Readiness }[];
} {
  const columns = taskColumns("id", "status", "after", "parent", ...READINESS);
  const rows = db.select(columns).from(tasks).orderBy(tasks.id).all();
  const readinessOfTask = readinessAmong(new Map(rows.map((task) => [task.id, task])));
  const linked = Map.groupBy(db.select().from(links).orderBy(links.afterId).all(), ({ taskId }) => taskId);
  const wrong = rows
    .map((task) => ({ task, readiness: readinessOfTask(task) }))
    .filter(({ task, readiness }) => {
      const linkedTo = linked.get(task.id)?.map(({ afterId }) => afterId) ?? [];
      return !hasReadiness({ task, readiness }) || linkedTo.join() !== task.after.join();
    });
  const counts = recordFrom(STATUSES, (state) => rows.filter((task) => task.status === state).length);
  const stored = countTasks({ db });
  const drift = {
    counts: STATUSES.filter((state) => stored[state] !== counts[state]),
    tasks: wrong.map(({ task }) => task.id),
  };
  return { drift, counts, wrong };
}
