import { withBlockerIds } from "../commands/tasks/blockers";
import { invalid } from "../errors";
import { refersToTasks, TASK_FIELDS } from "../input/task-fields";
import { ascending, keysOf, recordFrom } from "../lib/collections";
import type { Changes } from "../model";
import { KINDS, type Kind, type Row } from "./bundle";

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

const COLUMNS_OF = recordFrom(KINDS, (kind) => Object.entries(REFERENCES[kind]));

/** Passes each of a record's references to another through `map`, in place. */
export function mapReferences(
  kind: Kind,
  row: Record<string, unknown>,
  map: (kind: RecordKind, id: number) => number,
): void {
  const mapped = (target: RecordKind, ids: unknown): unknown =>
    Array.isArray(ids)
      ? ids.map((id) => map(target, id)).sort(ascending)
      : ids === null
        ? null
        : map(target, Number(ids));
  for (const [column, target] of COLUMNS_OF[kind]) row[column] = mapped(target, row[column]);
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
}

/** Refuses repeated ids and uids, and references that lead nowhere. Records come in the order of `KINDS`. */
export class ReferenceCheck {
  readonly #ids = recordFrom(KINDS, () => new Set<number>());
  readonly #uids = new Set<string>();
  /** Where each id that has not come yet was first referred to. */
  readonly #awaited = new Map<string, number>();

  add(kind: Kind, row: Row<Kind>): void {
    const { id, uid } = row;
    const index = this.#uids.size;
    const repeated =
      this.#ids[kind].add(id).size === index
        ? `id ${id}`
        : this.#uids.add(uid).size === index
          ? `uid ${uid}`
          : null;
    if (repeated) throw invalid(`an earlier record has the same ${repeated}.`);
    if (this.#awaited.size > 0) this.#awaited.delete(`${kind.slice(0, -1)} ${id}`);
    mapReferences(kind, row, (target, other) => {
      const name = this.#ids[target].has(other) ? null : `${target.slice(0, -1)} ${other}`;
      if (name && !this.#awaited.has(name)) this.#awaited.set(name, index);
      return other;
    });
  }

  /** Call it after the last record of each kind. */
  finish(kind: Kind): void {
    for (const [name, index] of this.#awaited)
      throw invalid(`${kind}[${index}]: refers to ${name}, which is not in the file.`);
    this.#uids.clear();
  }
}

/** A blocker is text, and may name a task that is not in the file, so it is not checked with the others. */
export function mapBlockers(
  row: { blockedBy?: string | null; changes?: string },
  map: (id: number) => number,
): void {
  const mapped = <T>(text: T): T | string =>
    typeof text === "string" ? withBlockerIds({ text, map }) : text;
  if (row.blockedBy) row.blockedBy = mapped(row.blockedBy);
  if (!row.changes?.includes('"blockedBy":')) return;
  const changes: Changes = JSON.parse(row.changes);
  const { from, to } = changes.blockedBy ?? {};
  if (changes.blockedBy)
    row.changes = JSON.stringify({ ...changes, blockedBy: { from: mapped(from), to: mapped(to) } });
}
