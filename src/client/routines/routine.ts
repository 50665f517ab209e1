import type { Client } from "../../commands/client";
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
