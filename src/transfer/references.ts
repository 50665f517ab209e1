import { invalid, within } from "../errors";
import { holdsOf, TASK_FIELDS } from "../input/task-fields";
import { ascending, isBlank, keysOf } from "../lib/collections";
import type { Changes, Task } from "../model";
import { KINDS, type Kind, type Records } from "./bundle";

export type RecordKind = Exclude<Kind, "events">;

const ID_FIELDS = keysOf(TASK_FIELDS).filter((field) => holdsOf(field) === "taskIds");
const CHANGES_IDS = new RegExp(`"(${ID_FIELDS.join("|")})":`);

/** Passes every reference from one record to another through `map`, in place. */
export function mapReferences(records: Records, map: (kind: RecordKind, id: number) => number): void {
  const one = (kind: RecordKind, id: number | null): number | null => (id === null ? null : map(kind, id));
  const taskList = (ids: unknown): number[] =>
    ((ids ?? []) as number[]).map((id) => map("tasks", id)).sort(ascending);
  const each = <K extends Kind>(kind: K, visit: (row: Records[K][number]) => void): void => {
    records[kind].forEach(
      (row, index) =>
        void within(
          () => `${kind}[${index}]`,
          () => visit(row),
        ),
    );
  };
  each("tasks", (task) => {
    const fields: Partial<Record<keyof Task, unknown>> = task;
    for (const field of ID_FIELDS) if (!isBlank(fields[field])) fields[field] = taskList(fields[field]);
  });
  each("messages", (message) => {
    message.replyTo = one("messages", message.replyTo);
  });
  each("decisions", (decision) => {
    decision.taskId = one("tasks", decision.taskId);
    decision.supersedes = one("decisions", decision.supersedes);
  });
  each("commits", (commit) => {
    commit.taskId = map("tasks", commit.taskId);
  });
  each("events", (event) => {
    event.taskId = one("tasks", event.taskId);
    event.messageId = one("messages", event.messageId);
    event.handoffId = one("handoffs", event.handoffId);
    event.decisionId = one("decisions", event.decisionId);
    if (!CHANGES_IDS.test(event.changes)) return;
    const changes: Changes = JSON.parse(event.changes);
    for (const change of ID_FIELDS.map((field) => changes[field])) {
      if (change)
        Object.assign(change, { from: change.from && taskList(change.from), to: taskList(change.to) });
    }
    event.changes = JSON.stringify(changes);
  });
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
