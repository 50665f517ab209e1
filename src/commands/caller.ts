import { invalid } from "../errors";

/** What the caller's side knows about who is calling, beyond the name. */
export interface Caller {
  /** Set when the name was not stated. One from a config file is a shared default. */
  nameFrom?: "config";
}

export function neededName({ by, forWhat }: { by?: string; forWhat: string }): string {
  if (by !== undefined) return by;
  throw invalid(`${forWhat} needs a name, and none is set.`, "Add --by NAME, or set PIGEON_BY.");
}
