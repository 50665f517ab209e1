import { runOperation } from "../../src/commands/run";
import { emptyQueue } from "../../src/db/open";
import { PigeonError } from "../../src/errors";

/** A real queue in memory, for property tests that need hundreds of them. */
export function memoryQueue() {
  const connection = emptyQueue();
  const project = { path: ":memory:", require: [], staleAfter: "4h" };
  const access = {
    read: (work) => work(connection),
    tryWrite: (work) => connection.writeUnlessLocked(() => work(connection)),
  };
  const call = (operation, input = {}) => {
    operation.upkeep?.(access, input);
    return runOperation({ connection, operation, input, project });
  };
  /** The result, or the code of the refusal. */
  const attempt = (operation, input) => {
    try {
      return call(operation, input);
    } catch (error) {
      if (!(error instanceof PigeonError)) throw error;
      return error.code;
    }
  };
  return { connection, call, attempt };
}
