import { placeholders, preparedOnce } from "../../db/queries";
import { tasks } from "../../db/schema/tasks";
import { newUid } from "../../db/uid";
import { invalid, PigeonError, quote, within } from "../../errors";
import { flagOf, optional, type Parsed, required } from "../../input/fields";
import { BLANK_TASK, EDIT_INPUTS, EDITABLE } from "../../input/task-fields";
import { time } from "../../input/time";
import type { Ref } from "../../input/values";
import * as values from "../../input/values";
import { unique } from "../../lib/collections";
import type { Task } from "../../model";
import { diff, recordEvent } from "../events/record";
import { type Context, defineOperation } from "../operation";
import { changeTask } from "./change";
import { refuseCycle, resolvePrerequisites, storeLinks } from "./prerequisites";
import { findTask, taskId, taskReader } from "./rows";

const { title: newTitle, ...details } = EDIT_INPUTS;

/** What `add` takes besides a title. */
export const taskDetails = { ...details, ...values.author };

const insertTask = preparedOnce((db) =>
  db
    .insert(tasks)
    .values({ ...placeholders(tasks), id: undefined })
    .returning()
    .prepare(),
);

export const addTask = defineOperation({
  name: "addTask",
  summary: "Add a pending task",
  writes: true,
  policy: "add",
  input: { title: required(values.title, "What needs doing"), ...taskDetails },
  run({ input, ...context }): { task: Task } {
    return { task: createTask({ ...context, input }) };
  },
});

export const updateTask = defineOperation({
  name: "updateTask",
  summary: "Edit a task's title, URL, note, priority, labels or prerequisites",
  writes: true,
  policy: "update",
  input: {
    id: taskId,
    title: newTitle,
    ...details,
    addLabel: optional(values.labels, "Labels to add, keeping the others"),
    removeLabel: optional(values.labels, "Labels to take off"),
    addAfter: optional(values.prerequisites, "Prerequisites to add, keeping the others"),
    removeAfter: optional(values.prerequisites, "Prerequisites to take off"),
    ifUnchanged: optional(time, "Refuse unless this is still the task's updatedAt"),
    ...values.author,
  },
  run({ input, ...context }): { task: Task } {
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
    const { addLabel, removeLabel, addAfter, removeAfter, after, ...plain } = given;
    const idsOf = (refs: Ref[] = []): number[] => refs.map((ref) => findTask({ ...context, id: ref }).id);
    const labels =
      (addLabel ?? removeLabel) &&
      amended<string>({
        flag: "label",
        list: plain.labels ?? task.labels,
        add: addLabel,
        remove: removeLabel,
        read: values.labels.read,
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
    const order = refs && resolvePrerequisites({ ...context, refs });
    const edits = { ...plain, ...(labels && { labels }), ...order };
    if (Object.keys(diff({ before: task, after: edits })).length === 0 && !intent) return { task };
    if (order) {
      refuseCycle({ ...context, id: task.id, after: order.after });
      storeLinks({ ...context, id: task.id, after: order.after });
    }
    return { task: changeTask({ ...context, task, kind: "updated", author: input, patch: () => edits }) };
  },
});

/** The list as it is under the write lock, with these items added and those taken off, in any letter case. */
function amended<Item extends Ref>(options: {
  flag: string;
  list: Item[];
  add?: Item[];
  remove?: Item[];
  read: (items: Item[]) => Item[];
}): Item[] {
  const { flag, list, add = [], remove = [], read } = options;
  const removed = new Set(remove.map((item) => String(item).toLowerCase()));
  const isRemoved = (item: Item): boolean => removed.has(String(item).toLowerCase());
  const both = add.find(isRemoved);
  if (both !== undefined)
    throw invalid(`${quote(both)} is in both --add-${flag} and --remove-${flag}.`, "Give it to one of them.");
  return within(`--add-${flag}`, () => read(unique([...list, ...add]).filter((item) => !isRemoved(item))));
}

export function createTask(
  options: Context & { input: Parsed<typeof taskDetails> & { title: string }; done?: boolean },
): Task {
  const { db, now, project, input, done } = options;
  const { by, intent, after: refs = [], ...given } = input;
  const { after, waitingFor } = resolvePrerequisites({ db, now, project, refs });
  const stated = {
    status: done ? "done" : BLANK_TASK.status,
    priority: BLANK_TASK.priority,
    ...given,
    after,
  };
  const times = { createdAt: now, updatedAt: now, doneAt: done ? now : null };
  const task = taskReader(options)(
    insertTask(db).get({ ...BLANK_TASK, uid: newUid(), ...stated, waitingFor, ...times }),
  );
  if (after.length > 0) storeLinks({ db, id: task.id, after });
  const changes = diff({ before: { ...BLANK_TASK, status: null, priority: null }, after: stated });
  recordEvent({ db, now, project, kind: "added", author: { by, intent }, taskId: task.id, changes });
  return task;
}
