import { required } from "../../input/fields";
import * as values from "../../input/values";
import { STATES, type Task } from "../../model";
import { defineOperation } from "../operation";
import { changeTask } from "./change";
import { findTask, taskId } from "./rows";
import { tell } from "./tell";

export const addComment = defineOperation({
  name: "addComment",
  summary: "Comment on a task, which tells its holder and any @name",
  writes: true,
  policy: "comment",
  input: { id: taskId, text: required(values.body, "The comment"), ...values.author },
  run({ input, ...context }): { task: Task; told?: string[] } {
    const { by, text } = input;
    const found = findTask({ ...context, id: input.id });
    const task = changeTask({ ...context, task: found, kind: "commented", author: input, text });
    const holder = STATES[task.status].held ? task.claimedBy : null;
    const told = tell({ ...context, task, notice: "commented", by, owner: holder, said: text });
    return { task, ...(told.length > 0 && { told }) };
  },
});
