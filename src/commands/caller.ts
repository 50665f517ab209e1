import { invalid } from "../errors";
import type { ProcessId } from "../lib/processes";
import type { Seen } from "../model";

/** What the caller's side knows about who is calling, beyond the name. */
export interface Caller {
  /** Set when the name was not stated. One from a config file is a shared default. */
  nameFrom?: "config" | "agent";
  /** Set when the caller is a coding agent. */
  session?: {
    id: string;
    process?: ProcessId;
    /** The id is the one that the process started with, and it may have begun another session since. */
    mayBeOld?: boolean;
  };
  worktree?: string;
  branch?: string;
  /** What was on the screen of a live view. The call is refused if the task has changed since. */
  seen?: Seen;
}

export function neededName({ by, forWhat }: { by?: string; forWhat: string }): string {
  if (by !== undefined) return by;
  throw invalid(`${forWhat} needs a name, and none is set.`, "Add --by NAME, or set PIGEON_BY.");
}
