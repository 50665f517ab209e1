import { type Fields, required } from "../../input/fields";
import type { Ref } from "../../input/values";
import * as values from "../../input/values";
import { unique } from "../../lib/collections";
import type { Task } from "../../model";
import { findTaskRow } from "../find";
import type { Operation } from "../operation";
import type { Cancelled } from "./cancel";
import { ancestorIds } from "./links";
import { findTask } from "./rows";

/** Each task has the rest of its own result beside its fields. */
type Several<Result> = { tasks: (Task & Omit<Result, "task">)[] };

/** Lists in a result that are about the task's relatives, and go out of date as those are moved in turn. */
const RELATIVES: (keyof Cancelled)[] = ["freed", "unblocked", "stranded", "redirected", "openChildren"];

/** The same operation on several tasks, in one transaction. */
export function onSeveral<Result extends { task: Task }, Name extends string>(
  operation: Operation<Fields, Result, Name>,
): Operation<Fields, Several<Result>, `${Name}s`> {
  const { id: _, ...input } = operation.input;
  return {
    ...operation,
    name: `${operation.name}s`,
    summary: `${operation.summary}; for several ids, all or nothing`,
    input: { ids: required(values.ids, "The tasks' ids or uids"), ...input },
    run({ input: { ids: refs, ...rest }, ...context }): Several<Result> {
      const ids = unique((refs as Ref[]).map((id) => findTaskRow({ ...context, id }).id));
      const depths = new Map(ids.map((id) => [id, ancestorIds({ ...context, id }).length]));
      // Children go first, so that a parent can be closed together with them.
      const order = ids.toSorted((a, b) => (depths.get(b) ?? 0) - (depths.get(a) ?? 0));
      const results = new Map(order.map((id) => [id, operation.run({ ...context, input: { ...rest, id } })]));
      const tasks = ids.map((id) => {
        const { task: _, ...extras } = results.get(id) as Record<string, unknown>;
        for (const key of RELATIVES)
          if (extras[key]) extras[key] = (extras[key] as Task[]).filter((other) => !depths.has(other.id));
        return { ...findTask({ ...context, id }), ...(extras as Omit<Result, "task">) };
      });
      return { tasks };
    },
  };
}

/** What the operation itself would have returned for each task. */
export function eachResult<Result extends { task: Task }>({ tasks }: Several<Result>): Result[] {
  return tasks.map((task) => ({ ...task, task }) as Omit<Result, "task"> as Result);
}
