import type { Client, Patience } from "../../commands/client";
import type { Fields, Parsed } from "../../input/fields";

/** Work that the caller's side composes from operations, because it waits or needs the caller's machine. */
export interface Routine<F extends Fields = Fields, Result = object> {
  name: string;
  summary: string;
  input: F;
  run(options: { client: Client; input: Parsed<F>; signal?: AbortSignal }): Promise<Result>;
}

export function defineRoutine<F extends Fields, Result extends object>(
  routine: Routine<F, Result>,
): Routine<F, Result> {
  return routine;
}

/** Even with no time left, a write gets long enough to outwait another everyday write. */
const LEAST_WAIT_MS = 200;

export function patienceUntil(deadline: number, signal?: AbortSignal): Patience {
  return { timeoutMs: Math.max(deadline - performance.now(), LEAST_WAIT_MS), signal };
}
