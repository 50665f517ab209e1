import { count, gt, sql } from "drizzle-orm";
import { tasks } from "../db/schema/tasks";
import { defineOperation } from "./operation";

export interface LabelProgress {
  label: string;
  done: number;
  total: number;
}

export const listLabels = defineOperation({
  name: "listLabels",
  summary: "Show each label's progress",
  writes: false,
  input: {},
  run({ db }): { labels: LabelProgress[] } {
    const groups = db
      .select({ labels: tasks.labels, total: count(), done: sql<number>`sum(${tasks.status} = 'done')` })
      .from(tasks)
      .where(gt(tasks.labels, ""))
      .groupBy(tasks.labels)
      .orderBy(sql`min(${tasks.id})`)
      .all();
    const byKey = new Map<string, LabelProgress>();
    for (const { labels, done, total } of groups) {
      for (const label of labels.split(",")) {
        const sofar = byKey.get(label.toLowerCase()) ?? { label, done: 0, total: 0 };
        byKey.set(label.toLowerCase(), {
          label: sofar.label,
          done: sofar.done + done,
          total: sofar.total + total,
        });
      }
    }
    return { labels: [...byKey.keys()].sort().flatMap((key) => byKey.get(key) ?? []) };
  },
});
