import { and, eq } from "drizzle-orm";
import { events } from "../../db/schema/events";
import { isReady } from "../../db/schema/tasks";
import { invalid, PigeonError } from "../../errors";
import { choice, optional, required, toggle } from "../../input/fields";
import * as values from "../../input/values";
import { idList, MOVES, type Task } from "../../model";
import { selectActivity } from "../events/activity";
import { type Context, defineOperation } from "../operation";
import { applyMove, type Moved, wrongState } from "./apply-move";
import { changeTask, type TaskPatch } from "./change";
import { note } from "./moves";
import { findTask, hasLabel, ordering, selectTasks, taskId } from "./rows";

export const claimTask = defineOperation({
  name: "claimTask",
  summary: "Claim the oldest ready task, or one by id",
  writes: true,
  policy: "claim",
  input: {
    id: optional(values.ref, "The task's id or uid; omit for the next one", { role: "task" }),
    label: optional(values.labels, "Only a task with all of these labels"),
    order: optional(choice(["oldest", "priority"]), "priority takes the most urgent first (default oldest)"),
    force: optional(toggle, "Claim this id even though its prerequisites are unfinished"),
    note,
    ...values.author,
  },
  run({ input, ...context }): Moved {
    const { id, label, order } = input;
    if (id === undefined ? input.force : (label ?? order)) {
      throw invalid(
        input.force && id === undefined
          ? "--force needs a task id."
          : "--label and --order choose a task, so they take no id.",
        "See `pigeon claim --help`.",
      );
    }
    // The write lock is held from before this read, so no other process can take the same task.
    const task = id === undefined ? nextTask({ ...context, label, order }) : findTask({ ...context, id });
    const owned = task.status !== "pending" && task.claimedBy !== null && task.claimedBy !== input.by;
    if (owned || !MOVES.claim.from.includes(task.status)) throw wrongState({ move: "claim", task });
    if (task.waitingFor.length > 0 && !input.force) {
      const message = `Cannot claim task ${task.id}: it waits for ${idList(task.waitingFor)}.`;
      throw new PigeonError("conflict", message, "Finish those first, or add --force.", ["force"]);
    }
    return applyMove({ ...context, move: "claim", task, input });
  },
});

/** Not subject to required fields: the claim's worker is not there to give them. */
export const undoClaim = defineOperation({
  name: "undoClaim",
  summary: "Put a task back as it was before a claim that its worker will never learn of",
  writes: true,
  input: { id: taskId, claimedAt: required(values.words, "The time of that claim") },
  run({ input, ...context }): Moved {
    const task = findTask({ ...context, id: input.id });
    const [claim] = selectActivity({
      ...context,
      where: and(eq(events.taskId, task.id), eq(events.kind, "claimed"), eq(events.at, input.claimedAt)),
    });
    if (!claim || task.status !== "claimed" || task.claimedAt !== claim.at) return { task };
    const before: TaskPatch = Object.fromEntries(
      Object.entries(claim.changes).map(([field, { from }]) => [field, from]),
    );
    const owned = ("claimedBy" in before ? before.claimedBy : task.claimedBy) !== null;
    const patch = (at: string): TaskPatch => ({
      ...before,
      claimedAt: owned ? at : null,
      blockedAt: before.status === "blocked" ? at : null,
    });
    const kind = before.status === "blocked" ? "blocked" : "released";
    const author = { by: claim.by, intent: "the waiting worker had gone" };
    return { task: changeTask({ ...context, task, kind, author, patch }) };
  },
});

function nextTask(options: Context & { label?: string[]; order?: "oldest" | "priority" }): Task {
  const where = and(isReady, ...(options.label ?? []).map(hasLabel));
  const [task] = selectTasks({ ...options, where, orderBy: ordering(options.order), limit: 1 });
  if (task) return task;
  throw new PigeonError(
    "nothing_to_claim",
    `No task ${options.label?.length ? `labelled ${options.label} ` : ""}is ready to claim.`,
    "`pigeon list` shows the queue.",
  );
}
