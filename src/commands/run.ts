import type { Connection } from "../db/connection";
import { type Fields, type Input, readFields } from "../input/fields";
import type { Caller } from "./caller";
import type { Operation, Project } from "./operation";
import { enforceRequirements } from "./requirements";

/** The one way an operation runs: validated, held to the required fields, and in one transaction. */
export function runOperation<F extends Fields, Result>(options: {
  connection: Connection;
  operation: Operation<F, Result>;
  input: Input<F>;
  project: Project;
  caller?: Caller;
}): Result {
  const { connection, operation, project, caller = {} } = options;
  const input = readFields(operation.input, options.input);
  enforceRequirements({ operation, input, keys: project.require });
  return connection.transaction(operation.writes ? "write" : "read", () =>
    operation.run({ db: connection.db, now: new Date().toISOString(), project, caller, input }),
  );
}
