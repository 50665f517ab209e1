import { withBlockerIds } from "../commands/tasks/blockers";
import { invalid, within } from "../errors";
import { refersToTasks, TASK_FIELDS } from "../input/task-fields";
import { ascending, keysOf, recordFrom } from "../lib/collections";
import type { Changes } from "../model";
import { KINDS, type Kind, type Records, type Row } from "./bundle";

export type RecordKind = Exclude<Kind, "events">;

const ID_FIELDS = keysOf(TASK_FIELDS).filter(refersToTasks);
const CHANGES_IDS = new RegExp(`"(${ID_FIELDS.join("|")})":`);

/** The columns that hold the id of another record. */
const REFERENCES: { [K in Kind]: { [Column in keyof Row<K>]?: RecordKind } } = {
  tasks: recordFrom(ID_FIELDS, () => "tasks" as const),
  messages: { replyTo: "messages", taskId: "tasks" },
  handoffs: {},
  decisions: { taskId: "tasks", supersedes: "decisions" },
  commits: { taskId: "tasks" },
  events: { taskId: "tasks", messageId: "messages", handoffId: "handoffs", decisionId: "decisions" },
};

/** Passes every reference from one record to another through `map`, in place. */
export function mapReferences(records: Records, map: (kind: RecordKind, id: number) => number): void {
  const mapped = (kind: RecordKind, ids: unknown): unknown =>
    Array.isArray(ids)
      ? ids.map((id) => map(kind, id)).sort(ascending)
      : ids === null
        ? null
        : map(kind, Number(ids));
  for (const kind of KINDS) {
    const columns = Object.entries(REFERENCES[kind]);
    const visit = (row: Record<string, unknown>): void => {
      for (const [column, target] of columns) row[column] = mapped(target, row[column]);
      if (typeof row.changes !== "string" || !CHANGES_IDS.test(row.changes)) return;
      const changes: Changes = JSON.parse(row.changes);
      for (const field of ID_FIELDS) {
        const change = changes[field];
        if (change)
          changes[field] = {
            from: mapped("tasks", change.from),
            to: mapped("tasks", change.to ?? TASK_FIELDS[field].blank),
          };
      }
      row.changes = JSON.stringify(changes);
    };
    for (const [index, row] of (records[kind] as Row<Kind>[]).entries())
      within(`${kind}[${index}]`, () => visit(row));
  }
}

/** Refuses repeated ids and uids, and references that lead nowhere. */
export function checkReferences(records: Records): void {
  const ids = {} as Record<Kind, Set<number>>;
  for (const kind of KINDS) {
    const [seen, uids] = [new Set<number>(), new Set<string>()];
    records[kind].forEach(({ id, uid }, index) => {
      const repeated =
        seen.add(id).size === index ? `id ${id}` : uids.add(uid).size === index ? `uid ${uid}` : null;
      if (repeated) throw invalid(`${kind}[${index}]: an earlier record has the same ${repeated}.`);
    });
    ids[kind] = seen;
  }
  mapReferences(records, (kind, id) => {
    if (ids[kind].has(id)) return id;
    throw invalid(`refers to ${kind.slice(0, -1)} ${id}, which is not in the file.`);
  });
}

/** A blocker is text, and may name a task that is not in the file, so it is not checked with the others. */
export function mapBlockers({ tasks, events }: Records, map: (id: number) => number): void {
  const mapped = <T>(text: T): T | string =>
    typeof text === "string" ? withBlockerIds({ text, map }) : text;
  for (const task of tasks) task.blockedBy = mapped(task.blockedBy);
  for (const event of events.filter(({ changes }) => changes.includes('"blockedBy":'))) {
    const changes: Changes = JSON.parse(event.changes);
    const { from, to } = changes.blockedBy ?? {};
    if (changes.blockedBy)
      event.changes = JSON.stringify({ ...changes, blockedBy: { from: mapped(from), to: mapped(to) } });
  }
}
