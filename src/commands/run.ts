import type { Connection } from "../db/connection";
import { countRows, type Db } from "../db/queries";
import { messages } from "../db/schema/messages";
import { PigeonError } from "../errors";
import { type Fields, type Input, readFields } from "../input/fields";
import { hasMoved, type Seen, seenOf } from "../model";
import type { Caller } from "./caller";
import { findTaskRow } from "./find";
import { unreadMentions } from "./messages/filters";
import type { Operation, Project } from "./operation";
import { enforceRequirements } from "./requirements";
import { inCurrentSession, noteActivity } from "./sessions";

/**
 * The one way an operation runs: validated, held to the required fields, and in one transaction.
 * A named write also learns how many mentions its author has not read.
 */
export function runOperation<F extends Fields, Result>(options: {
  connection: Connection;
  operation: Operation<F, Result>;
  input: Input<F>;
  project: Project;
  caller?: Caller;
}): Result {
  const { connection, operation, project, caller = {} } = options;
  const input = readFields(operation.input, options.input);
  enforceRequirements({ operation, input, project, caller });
  return connection.transaction(operation.writes ? "write" : "read", () => {
    const { db } = connection;
    const context = { db, now: new Date().toISOString(), project, caller: inCurrentSession({ db, caller }) };
    if (caller.seen) refuseIfChanged({ db, seen: caller.seen });
    const by =
      operation.writes && operation.input.by?.role === "caller" ? (input as { by?: string }).by : undefined;
    if (by === undefined) return operation.run({ ...context, input });
    noteActivity({ ...context, by });
    const result = operation.run({ ...context, input });
    const unread = countRows(db, messages, unreadMentions({ ...context, by }));
    return unread > 0 ? { ...result, unread } : result;
  });
}

function refuseIfChanged({ db, seen }: { db: Db; seen: Seen }): void {
  const task = findTaskRow({ db, id: seen.id });
  if (Bun.deepEquals(seenOf(task), seen)) return;
  const { id, status, claimedBy } = task;
  const now = hasMoved(seen, task) ? `: it is now ${status}${claimedBy ? `, and ${claimedBy}'s` : ""}` : "";
  throw new PigeonError("conflict", `Task ${id} has changed since you saw it${now}. Nothing was done.`);
}
