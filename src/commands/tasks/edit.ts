import type { Db } from "../../db/queries";
import { invalid, PigeonError, quote, within } from "../../errors";
import { flagOf, optional, required } from "../../input/fields";
import { projectPaths } from "../../input/paths";
import { EDIT_INPUTS, EDITABLE } from "../../input/task-fields";
import { time } from "../../input/time";
import type { Ref } from "../../input/values";
import * as values from "../../input/values";
import { ascending, unique } from "../../lib/collections";
import type { Overlap, Task } from "../../model";
import { type Author, diff } from "../events/record";
import { findTaskRow } from "../find";
import { type Context, defineOperation } from "../operation";
import { changeTask, type TaskPatch } from "./change";
import { refuseCycle } from "./cycles";
import { insertTask, newTaskRow } from "./insert";
import { childIds, storeLinks } from "./links";
import { occupies, overlapsOf } from "./overlaps";
import { readinessEvent, readinessOf, refreshReadiness } from "./readiness";
import { findTask, taskId } from "./rows";

const { title: newTitle, ...details } = EDIT_INPUTS;

/** What `add` takes besides a title. */
export const taskDetails = { ...details, ...values.author };

export const addTask = defineOperation({
  name: "addTask",
  summary: "Add a pending task",
  writes: true,
  policy: "add",
  input: { title: required(values.title, "What needs doing"), ...taskDetails },
  run({ input, ...context }): { task: Task } {
    const { db, now } = context;
    const { by: _, intent: __, after, parent, ...given } = input;
    const placed = { after: [], parent: null, ...resolveLinks({ db, after, parent }) };
    const row = newTaskRow({ now, ...given, ...placed, ...readinessOf({ db, task: placed }) });
    const task = insertTask({ ...context, task: row, author: input });
    // Nothing comes after a new task, so only one with both kinds of link can close a cycle.
    if (task.parent !== null && task.after.length > 0) refuseCycle({ db, id: task.id });
    refreshReadiness({ ...context, ids: [task.parent], author: input });
    return { task };
  },
});

export const updateTask = defineOperation({
  name: "updateTask",
  summary: "Edit a task's texts, priority, labels, paths, prerequisites, parent or assignee",
  writes: true,
  policy: "update",
  input: {
    id: taskId,
    title: newTitle,
    ...details,
    addLabel: optional(values.labels, "Labels to add, keeping the others"),
    removeLabel: optional(values.labels, "Labels to take off"),
    addPath: optional(projectPaths, "Paths to add, keeping the others"),
    removePath: optional(projectPaths, "Paths to take off"),
    addAfter: optional(values.prerequisites, "Prerequisites to add, keeping the others"),
    removeAfter: optional(values.prerequisites, "Prerequisites to take off"),
    ifUnchanged: optional(time, "Refuse unless this is still the task's updatedAt"),
    ...values.author,
  },
  run({ input, ...context }): { task: Task; overlaps?: Overlap[] } {
    const { id, by, intent, ifUnchanged, ...given } = input;
    if (Object.keys(given).length === 0) {
      throw invalid(
        "Nothing to update.",
        `Give at least one of ${EDITABLE.map((key) => `--${flagOf(EDIT_INPUTS, key)}`).join(", ")}.`,
      );
    }
    const task = findTask({ ...context, id });
    if (ifUnchanged !== undefined && ifUnchanged !== task.updatedAt) {
      const message = `Task ${task.id} has changed: its updatedAt is ${task.updatedAt}, not ${ifUnchanged}.`;
      throw new PigeonError("conflict", message, `Read it again with \`pigeon show ${task.id} --json\`.`);
    }
    const { addLabel, removeLabel, addPath, removePath, addAfter, removeAfter, after, parent, ...plain } =
      given;
    const idsOf = (refs: Ref[] = []): number[] => refs.map((ref) => findTask({ ...context, id: ref }).id);
    const labels =
      (addLabel ?? removeLabel) &&
      amended<string>({
        flag: "label",
        list: plain.labels ?? task.labels,
        add: addLabel,
        remove: removeLabel,
        read: values.labels.read,
        keyOf: (label) => label.toLowerCase(),
      });
    const paths =
      (addPath ?? removePath) &&
      amended<string>({
        flag: "path",
        list: plain.paths ?? task.paths,
        add: addPath,
        remove: removePath,
        read: projectPaths.read,
      });
    const refs =
      (addAfter ?? removeAfter)
        ? amended({
            flag: "after",
            list: after ? idsOf(after) : task.after,
            add: idsOf(addAfter),
            remove: idsOf(removeAfter),
            read: values.prerequisites.read,
          })
        : after;
    const edits = {
      ...plain,
      ...(labels && { labels }),
      ...(paths && { paths }),
      ...resolveLinks({ ...context, after: refs, parent }),
    };
    if (Object.keys(diff({ before: task, after: edits })).length === 0 && !intent) return { task };
    const edited = editTask({ ...context, task, edits, author: input }).task;
    return {
      task: edited,
      ...(edits.paths && { overlaps: occupies(edited) ? overlapsOf({ ...context, task: edited }) : [] }),
    };
  },
});

/** Records an edit. A change of prerequisites or parent is checked, and passed on to the task's relatives. */
export function editTask(options: Context & { task: Task; edits: TaskPatch; author: Author }): {
  task: Task;
  freed: Task[];
} {
  const { task, edits, ...context } = options;
  const change = (patch: TaskPatch): Task =>
    changeTask({ ...context, task, kind: "updated", patch: () => patch });
  if (edits.after === undefined && edits.parent === undefined) return { task: change(edits), freed: [] };
  const { db } = context;
  const edited = change({ ...edits, ...readinessOf({ db, task: { ...task, ...edits } }) });
  storeLinks({ db, ...edited });
  refuseCycle({ db, id: task.id });
  const freed = refreshReadiness({
    ...context,
    ids: [task.parent, edited.parent, ...childIds({ db, id: task.id })],
  });
  const isFreed = readinessEvent({ task, readiness: edited })?.kind === "freed";
  return { task: edited, freed: isFreed ? [edited, ...freed] : freed };
}

export function resolveLinks({
  db,
  after,
  parent,
}: {
  db: Db;
  after?: Ref[];
  parent?: Ref | null;
}): Partial<Pick<Task, "after" | "parent">> {
  const idOf = (id: Ref): number => findTaskRow({ db, id }).id;
  return {
    ...(after && { after: unique(after.map(idOf)).sort(ascending) }),
    ...(parent !== undefined && { parent: parent === null ? null : idOf(parent) }),
  };
}

/** The list as it is under the write lock, with these items added and those taken off. */
function amended<Item extends Ref>(options: {
  flag: string;
  list: Item[];
  add?: Item[];
  remove?: Item[];
  read: (items: Item[]) => Item[];
  keyOf?: (item: Item) => string;
}): Item[] {
  const { flag, list, add = [], remove = [], read, keyOf = String } = options;
  const removed = new Set(remove.map(keyOf));
  const isRemoved = (item: Item): boolean => removed.has(keyOf(item));
  const both = add.find(isRemoved);
  if (both !== undefined)
    throw invalid(`${quote(both)} is in both --add-${flag} and --remove-${flag}.`, "Give it to one of them.");
  return within(`--add-${flag}`, () => read(unique([...list, ...add]).filter((item) => !isRemoved(item))));
}
