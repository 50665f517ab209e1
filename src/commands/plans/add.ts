import { max } from "drizzle-orm";
import * as z from "zod/mini";
import type { Db } from "../../db/queries";
import { tasks } from "../../db/schema/tasks";
import { stableUid } from "../../db/uid";
import { within } from "../../errors";
import { optional, type Parsed, required, text, toggle, type Value } from "../../input/fields";
import { PATH_LIMITS, projectPaths } from "../../input/paths";
import { type PlannedTask, readPlan } from "../../input/plan/read";
import { expected } from "../../input/schema";
import * as values from "../../input/values";
import { keysOf, unique } from "../../lib/collections";
import { SkipList, type Skipped } from "../../lib/skip-list";
import { PLAN_LISTS, type PlanList, STATES, type Status, type Task, type TaskRow } from "../../model";
import { findTaskRow } from "../find";
import { type Context, defineOperation } from "../operation";
import { linksClosingCycles } from "../tasks/break-cycles";
import { describeLink } from "../tasks/cycles";
import { resolveLinks, taskDetails } from "../tasks/edit";
import { insertTask, newTaskRow } from "../tasks/insert";
import { ancestorIds, linkedTasks } from "../tasks/links";
import { readinessAmong, refreshReadiness } from "../tasks/readiness";
import { taskReader, tasksById } from "../tasks/rows";
import { findKnown } from "./known";

export interface AddedPlan {
  /** The new ones. */
  tasks: Task[];
  /** The ids of those that an earlier run added. */
  known: number[];
  skipped: Skipped[];
}

export const planFields = {
  inOrder: optional(toggle, "Each task comes after the one before it"),
  ...taskDetails,
};

const pathsByName: Value<Record<string, string>, Record<string, string>> = {
  form: z.record(z.string(), z.string(), expected("an object of paths")),
  read: (given) => given,
};

const input = {
  list: required(text("text", String), "A Markdown plan, or one task on each line"),
  source: optional(
    values.path,
    "What the plan is known by, such as its path; a second run then adds only what is new",
  ),
  files: optional(pathsByName, "The names in it that are the repository's files, and their paths", {
    role: "files",
  }),
  ...planFields,
};

type Call = Context & { input: Parsed<typeof input> };

export const addTasks = defineOperation({
  name: "addTasks",
  summary: "Add the tasks of a Markdown plan that are not here yet, all or nothing",
  writes: true,
  policy: "add",
  input,
  run(call): AddedPlan {
    const { input: author } = call;
    const { tasks: drafts, origin, ...rest } = draft(call);
    const added = drafts.map((task) => insertTask({ ...call, task, author, text: origin }));
    refreshReadiness({ ...call, ids: parentsOutside(added), author });
    return { tasks: added, ...rest };
  },
});

export const previewTasks = defineOperation({
  ...addTasks,
  name: "previewTasks",
  summary: "Show what adding a Markdown plan would make",
  writes: false,
  run(call): AddedPlan {
    const { tasks: drafts, origin: _, ...rest } = draft(call);
    return { tasks: drafts.map(taskReader(call)), ...rest };
  },
});

function draft(call: Call): Omit<AddedPlan, "tasks"> & { tasks: TaskRow[]; origin: string } {
  const { db, now } = call;
  const {
    list,
    source,
    inOrder,
    by: _,
    intent: __,
    after,
    parent,
    labels = [],
    paths = [],
    files,
    description,
    ...shared
  } = call.input;
  const skipped = new SkipList();
  const planned = readPlan(list, skipped);
  const outer = { after: [], parent: null, ...resolveLinks({ db, after, parent }) };
  // Later runs find the tasks by this text in the history, so its wording must not change.
  // With no name, it is the same plan only if it is the same text, put in the same place.
  const origin = `From ${source ?? `the list ${stableUid(JSON.stringify([planned.map(({ title }) => title), labels, outer.parent]))}`}`;
  const known = findKnown({ db, origin, onlyWhileOpen: source === undefined, planned });
  let next =
    db
      .select({ id: max(tasks.id) })
      .from(tasks)
      .get()?.id ?? 0;
  const ids = planned.map((_task, index) => known.get(index)?.id ?? ++next);
  const present = new Map(
    tasksById({ ...call, ids: Array.from(known.values(), ({ id }) => id) }).map((task) => [task.id, task]),
  );
  const statusAt = (index: number): Status | undefined =>
    (present.get(ids[index] ?? 0) ?? planned[index])?.status;
  if (inOrder) chain({ planned, statusAt });

  const inRepository = new Map(Object.entries(files ?? {}));
  const rows = planned.flatMap(({ line, fileNames, ...task }, index): TaskRow | [] => {
    const id = ids[index] as number;
    const old = present.get(id);
    if (old) {
      const after = task.after
        .filter((place) => STATES[statusAt(place) ?? "done"].active)
        .map((place) => ids[place] as number);
      for (const noun of [
        ...(known.get(index)?.reworded ? ["new wording"] : []),
        ...unapplied({ old, now: { ...task, after } }),
      ])
        skipped.add(noun, "its task is already here, and stays as it is", `#${id} on line ${line}`);
      return [];
    }
    const inherited = task.parent === null ? outer.after : [];
    return within(`Line ${line}`, () =>
      newTaskRow({
        now,
        id,
        ...shared,
        ...task,
        description: task.description ?? description,
        labels: values.labels.read([...task.labels, ...labels]),
        paths: projectPaths.read(
          [...paths, ...fileNames.flatMap((name) => inRepository.get(name) ?? [])].slice(
            0,
            PATH_LIMITS.paths,
          ),
        ),
        parent: task.parent === null ? outer.parent : (ids[task.parent] as number),
        after: values.taskIds.read([...task.after.map((place) => ids[place] as number), ...inherited]),
      }),
    );
  });
  settleLinks({ db, rows, skipped });
  return { tasks: rows, origin, known: [...present.keys()], skipped: skipped.list() };
}

/** What the file now says of an open task, and the queue does not. */
function unapplied({ old, now }: { old: Task; now: Pick<Task, "status" | "after" | "plan"> }): string[] {
  if (!STATES[old.status].active) return [];
  const lacks = (list: PlanList): boolean =>
    (now.plan?.[list] ?? []).some((item) => !old.plan?.[list].includes(item));
  const ticks = (list: PlanList): boolean =>
    (now.plan?.[`${list}Done`] ?? []).some((item) => !old.plan?.[`${list}Done`]?.includes(item));
  const changes = {
    tick: !STATES[now.status].active || PLAN_LISTS.some(ticks),
    "new prerequisite": now.after.some((id) => !old.after.includes(id)),
    "new step or criterion": PLAN_LISTS.some(lacks),
  };
  return keysOf(changes).filter((noun) => changes[noun]);
}

/** Each comes after its previous sibling; its children then wait too. One that is closed holds up nothing, so the chain passes it. */
function chain(options: { planned: PlannedTask[]; statusAt: (index: number) => Status | undefined }): void {
  const lastOpen = new Map<number | null, number>();
  for (const [index, task] of options.planned.entries()) {
    const previous = lastOpen.get(task.parent);
    if (previous !== undefined) task.after.push(previous);
    const status = options.statusAt(index) ?? "pending";
    if (STATES[status].active || (status === "done" && previous === undefined))
      lastOpen.set(task.parent, index);
  }
}

/** Drops the links that would close a cycle, and works out what each new task waits for. */
function settleLinks({ db, rows, skipped }: { db: Db; rows: TaskRow[]; skipped: SkipList }): void {
  const all = new Map(rows.map((row) => [row.id, row]));
  const oldParents = parentsOutside(rows);
  // Only through a parent that was already here can the new tasks close a cycle with the old.
  const mayMeetOld = oldParents.length > 0 && rows.some(({ after }) => after.length > 0);
  const linked = [...(mayMeetOld ? linkedTasks(db) : []), ...rows];
  // Ordered by id, so that it is the same link in a preview and in the run itself.
  const nodes = linked.map(({ id, after, parent }) => ({ id, after, parent, uid: String(id).padStart(16) }));
  for (const link of linksClosingCycles({ nodes, field: "after", mayChange: (id) => all.has(id) })) {
    const row = all.get(link.id) as TaskRow;
    row.after = row.after.filter((id) => id !== link.other);
    skipped.add("prerequisite", "it would close a cycle", describeLink(link));
  }
  const load = (id: number): unknown => all.has(id) || all.set(id, findTaskRow({ db, id }));
  const ancestors = oldParents.flatMap((id) => [id, ...ancestorIds({ db, id })]);
  ancestors.forEach(load);
  for (const { after } of [...all.values()]) after.forEach(load);
  const readiness = readinessAmong(all);
  for (const row of rows) Object.assign(row, readiness(row));
}

function parentsOutside(rows: readonly TaskRow[]): number[] {
  const ids = new Set(rows.map(({ id }) => id));
  return unique(rows.flatMap(({ parent }) => (parent === null || ids.has(parent) ? [] : parent)));
}
