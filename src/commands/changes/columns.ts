import { and, count, eq, type SQL } from "drizzle-orm";
import { among, type Db, selectIds } from "../../db/queries";
import { tasks } from "../../db/schema/tasks";
import { optional } from "../../input/fields";
import * as values from "../../input/values";
import { recordFrom } from "../../lib/collections";
import { type Counts, STATES, STATUSES, type Status, statusesInUse, type Task } from "../../model";
import { defineOperation } from "../operation";
import { countTasks } from "../queue/status";
import { wordsOf } from "../search/search";
import { TASKS } from "../search/sources";
import { matchingIds, updateIndex } from "../search/text-index";
import { latestClosed, matchingTasks, momentaryFilters, taskFilters } from "../tasks/list";
import { ordering, selectTasks } from "../tasks/rows";

/** A page of the tasks in one state, without their long texts. `total` counts all that pass the filters. */
export interface TaskColumn {
  status: Status;
  total: number;
  tasks: Task[];
}

const USUAL_LIMIT = 30;

const { all: _, status: __, ...filterFields } = { ...taskFilters, ...momentaryFilters };

/** `list` and `search` for every state at once, so that the counts and the cards are of one moment. */
export const listColumns = defineOperation({
  name: "listColumns",
  summary: "List the matching tasks by state, with the count of each",
  writes: false,
  upkeep: (queue, { text }) => void (text && updateIndex(queue)),
  input: {
    ...filterFields,
    text: optional(values.words, "Words as for search, or #12 for that task too"),
    ...recordFrom(STATUSES, (status) =>
      optional(values.count, `How many ${status} tasks (default ${USUAL_LIMIT})`),
    ),
  },
  run({ input, ...context }): { columns: TaskColumn[]; counts: Counts } {
    const { db } = context;
    const filter = matchingTasks({ ...context, filters: { ...input, all: true } });
    const where = and(
      filter,
      input.text === undefined ? undefined : holding({ db, text: input.text, filter }),
    );
    const counts = countTasks({ db });
    const totals: Partial<Counts> = where
      ? Object.fromEntries(
          db
            .select({ status: tasks.status, total: count() })
            .from(tasks)
            .where(where)
            .groupBy(tasks.status)
            .values(),
        )
      : counts;
    const columns = statusesInUse(counts).map((status) => {
      const total = totals[status] ?? 0;
      const orderBy = STATES[status].active
        ? ordering(status === "pending" ? "ready" : "oldest")
        : latestClosed(status);
      const page = {
        where: and(eq(tasks.status, status), where),
        orderBy,
        limit: Math.min(total, input[status] ?? USUAL_LIMIT),
      };
      // Sorting the ids alone spares reading every task's texts.
      const ids = total > 0 ? selectIds(db, tasks, page) : [];
      const found = total > 0 ? selectTasks({ ...context, where: among(tasks.id, ids), orderBy }) : [];
      return {
        status,
        total,
        tasks: found.map((task) => ({ ...task, description: null, note: null, paths: [] })),
      };
    });
    return { columns, counts };
  },
});

function holding({ db, text, filter }: { db: Db; text: string; filter?: SQL }): SQL {
  const ids = matchingIds({
    db,
    source: TASKS,
    words: wordsOf(text),
    taskFilter: filter,
    limit: Number.MAX_SAFE_INTEGER,
  });
  const named = /^\s*#(\d{1,12})\s*$/.exec(text)?.[1];
  return among(tasks.id, named ? [...ids, Number(named)] : ids);
}
