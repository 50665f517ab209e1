import type { Caller } from "../commands/caller";
import type { Sourced } from "../config/settings";
import type { Fields } from "../input/fields";

/** Fills in the caller's name where the fields ask for it and the input has none. */
export function identified<I extends object>(
  fields: Fields,
  input: I,
  identity: Sourced<string | null>,
): { input: I; caller: Caller } {
  if (fields.by?.role !== "caller" || identity.value === null || ("by" in input && input.by !== undefined))
    return { input, caller: {} };
  const isShared = identity.source === "project" || identity.source === "user";
  return { input: { ...input, by: identity.value }, caller: isShared ? { nameFrom: "config" } : {} };
}
