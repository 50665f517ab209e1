import { invalid, within } from "../../errors";
import { optional } from "../../input/fields";
import * as values from "../../input/values";
import { PLAN_LISTS, type Plan, type PlanList, planItems, type Task } from "../../model";
import { defineOperation } from "../operation";
import { changeTask } from "./change";
import { findTask, taskId } from "./rows";

interface ListEdits {
  replace?: string[];
  add?: string[];
  check?: number[];
  uncheck?: number[];
}

const NOUNS: Record<PlanList, string> = { steps: "step", acceptance: "criterion" };

export const planCard = defineOperation({
  name: "planCard",
  summary: "Set, add to or tick off a task's steps and acceptance criteria",
  writes: true,
  policy: "plan",
  input: {
    id: taskId,
    steps: optional(values.points, "The steps, in order; they replace the old ones", { flag: "step" }),
    addStep: optional(values.points, "A step to add at the end"),
    check: optional(values.itemNumbers, "Steps to tick, by number"),
    uncheck: optional(values.itemNumbers, "Steps to untick"),
    acceptance: optional(values.points, "What must be true at the end; replaces the old criteria", {
      flag: "accept",
    }),
    addAccept: optional(values.points, "A criterion to add at the end"),
    checkAccept: optional(values.itemNumbers, "Criteria to tick, by number"),
    uncheckAccept: optional(values.itemNumbers, "Criteria to untick"),
    ...values.author,
  },
  run({ input, ...context }): { task: Task } {
    const { id, by: _, intent, ...given } = input;
    if (Object.keys(given).length === 0)
      throw invalid(
        "Nothing to change in the plan.",
        "Give --step, --accept or --check; a blank --step or --accept clears its list.",
      );
    const task = findTask({ ...context, id });
    const edits: Record<PlanList, ListEdits> = {
      steps: { replace: given.steps, add: given.addStep, check: given.check, uncheck: given.uncheck },
      acceptance: {
        replace: given.acceptance,
        add: given.addAccept,
        check: given.checkAccept,
        uncheck: given.uncheckAccept,
      },
    };
    const lists = PLAN_LISTS.map((list) => edited({ task, list, ...edits[list] }));
    const read = within("The plan", () => values.plan.read(Object.assign({}, ...lists)));
    const plan = read.steps.length + read.acceptance.length > 0 ? read : null;
    if (Bun.deepEquals(plan, task.plan) && !intent) return { task };
    return {
      task: changeTask({ ...context, task, kind: "planned", author: input, patch: () => ({ plan }) }),
    };
  },
});

/** An item that is given again word for word keeps its tick. */
function edited(options: ListEdits & { task: Task; list: PlanList }): Partial<Plan> {
  const { task, list, replace, add = [], check = [], uncheck = [] } = options;
  const before = planItems(task.plan, list);
  const unused = Map.groupBy(before, ({ text }) => text);
  const kept = replace?.map((text) => unused.get(text)?.shift() ?? { text, done: false }) ?? before;
  const items = [...kept, ...add.map((text) => ({ text, done: false }))];
  for (const number of [...check, ...uncheck]) {
    if (!items[number - 1])
      throw invalid(
        `Task ${task.id} has no ${NOUNS[list]} ${number}.`,
        `It has ${items.length}; \`pigeon show ${task.id}\` numbers them.`,
      );
    if (check.includes(number) && uncheck.includes(number))
      throw invalid(`Cannot both tick and untick ${NOUNS[list]} ${number}.`, "Do one or the other.");
  }
  const ticked = items.flatMap(({ done }, index) => (done ? index + 1 : []));
  return {
    [list]: items.map(({ text }) => text),
    [`${list}Done`]: [...ticked, ...check].filter((number) => !uncheck.includes(number)),
  };
}
