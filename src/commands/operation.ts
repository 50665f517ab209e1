import type { Connection } from "../db/connection";
import type { Db } from "../db/queries";
import type { Fields, Input, Parsed } from "../input/fields";
import type { Caller } from "./caller";

/** The settings of the project that owns the queue: the server's, in remote mode. */
export interface Project {
  path: string;
  require: readonly string[];
  /** How long a claim may be idle before it is marked stale. */
  staleAfter: string;
}

export interface Context {
  db: Db;
  /** ISO 8601, read once the transaction has begun. */
  now: string;
  project: Project;
  caller: Caller;
}

/** Direct use of a local queue. */
export interface Access {
  read<Result>(work: (connection: Connection) => Result): Result;
  /** One transaction. Null, at once, if another process is writing. */
  tryWrite<Result>(work: (connection: Connection) => Result): Result | null;
}

/** One thing Pigeon can do to a queue. It neither prints nor reads the environment. */
export interface Operation<F extends Fields = Fields, Result = object, Name extends string = string> {
  name: Name;
  summary: string;
  writes: boolean;
  /** The prefix of the `--require` keys that apply to it. */
  policy?: string;
  input: F;
  /** Maintains an index first, outside the transaction. The result must not depend on it. */
  upkeep?(queue: Access, input: Input<F>): void;
  run(options: Context & { input: Parsed<F> }): Result;
}

export function defineOperation<F extends Fields, Result extends object, const Name extends string>(
  operation: Operation<F, Result, Name>,
): Operation<F, Result, Name> {
  return operation;
}

/** A record with the command that deals with it. */
export type Actionable<T> = T & { command: string };
