import type { Connection } from "../db/connection";
import { type Fields, type Input, parseFields } from "../input/fields";
import type { Operation } from "./operation";
import { enforceRequirements } from "./requirements";

/** What the project's configuration asks of every call. */
export interface Policy {
  require: readonly string[];
}

/** The one way an operation runs: validated, held to the policy, and in one transaction. */
export function runOperation<F extends Fields, Result>(options: {
  connection: Connection;
  operation: Operation<F, Result>;
  input: Input<F>;
  policy: Policy;
}): Result {
  const { connection, operation, policy } = options;
  const input = parseFields(operation.input, options.input);
  enforceRequirements({ prefix: operation.policy, input, keys: policy.require });
  return connection.transaction(operation.writes ? "write" : "read", () =>
    operation.run({ db: connection.db, now: new Date().toISOString(), input }),
  );
}
