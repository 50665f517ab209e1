import { invalid } from "../../errors";
import { optional, required } from "../../input/fields";
import * as values from "../../input/values";
import type { Task } from "../../model";
import { defineOperation } from "../operation";
import { changeTask } from "./change";
import { findTask, taskId } from "./rows";

export const addComment = defineOperation({
  name: "addComment",
  summary: "Add a comment to a task's history",
  writes: true,
  policy: "comment",
  input: { id: taskId, text: required(values.body, "The comment"), ...values.author },
  run({ input, ...context }): { task: Task } {
    const task = findTask({ ...context, id: input.id });
    return { task: changeTask({ ...context, task, kind: "commented", author: input, text: input.text }) };
  },
});

export const planCard = defineOperation({
  name: "planCard",
  summary: "Set a task's steps and acceptance criteria",
  writes: true,
  policy: "plan",
  input: {
    id: taskId,
    steps: optional(values.points, "The steps, in order; they replace the old ones", { flag: "step" }),
    acceptance: optional(values.points, "What must be true at the end; replaces the old criteria", {
      flag: "accept",
    }),
    ...values.author,
  },
  run({ input, ...context }): { task: Task } {
    if (!input.steps && !input.acceptance)
      throw invalid("The plan is empty.", "Give --step or --accept; a blank one clears its list.");
    const task = findTask({ ...context, id: input.id });
    const { steps = task.plan?.steps ?? [], acceptance = task.plan?.acceptance ?? [] } = input;
    const plan = steps.length + acceptance.length > 0 ? { steps, acceptance } : null;
    return {
      task: changeTask({ ...context, task, kind: "planned", author: input, patch: () => ({ plan }) }),
    };
  },
});
