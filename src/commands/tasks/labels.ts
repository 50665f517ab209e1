import { and, count, gt, min, ne, sql } from "drizzle-orm";
import { tasks } from "../../db/schema/tasks";
import { optional } from "../../input/fields";
import * as values from "../../input/values";
import { defineOperation } from "../operation";
import { offset, page } from "../paging";

export interface LabelProgress {
  label: string;
  done: number;
  total: number;
}

export const listLabels = defineOperation({
  name: "listLabels",
  summary: "Show each label's progress",
  writes: false,
  input: { limit: optional(values.count, "At most this many"), offset },
  run({ input, db }): { labels: LabelProgress[]; more: boolean } {
    const groups = db
      .select({ labels: tasks.labels, total: count(), done: sql<number>`sum(${tasks.status} = 'done')` })
      .from(tasks)
      .where(and(gt(tasks.labels, []), ne(tasks.status, "cancelled")))
      .groupBy(tasks.labels)
      .orderBy(min(tasks.id))
      .all();
    const byKey = new Map<string, LabelProgress>();
    for (const { labels, done, total } of groups) {
      for (const label of labels) {
        const sofar = byKey.get(label.toLowerCase()) ?? { label, done: 0, total: 0 };
        sofar.done += done;
        sofar.total += total;
        byKey.set(label.toLowerCase(), sofar);
      }
    }
    const keys = [...byKey.keys()].sort().slice(input.offset);
    const { items, more } = page({
      ...input,
      select: ({ limit }) => keys.slice(0, limit).flatMap((key) => byKey.get(key) ?? []),
    });
    return { labels: items, more };
  },
});
