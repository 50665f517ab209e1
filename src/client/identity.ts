import type { Sourced } from "../config/settings";
import type { Fields } from "../input/fields";

/** Fills in the caller's name where the fields ask for it and the input has none. */
export function identified<I extends object>(fields: Fields, input: I, identity: Sourced<string | null>): I {
  if (fields.by?.role !== "caller" || identity.value === null || ("by" in input && input.by !== undefined))
    return input;
  // A name from a config file is a shared default, not a statement of who is calling.
  const lenient =
    fields.force?.role === "takeOver" && (identity.source === "project" || identity.source === "user");
  return { ...input, by: identity.value, ...(lenient && { force: true }) };
}
