import { ascending } from "../lib/collections";
import { invalid, quote } from "../lib/errors";
import type { Plan } from "../model/task";
import { looseRecord } from "./loose";
import { parse, reading } from "./parse";
import type { Value } from "./types";
import { integer, spelled, text } from "./types";
import * as values from "./values";

/** Values that only files give, since commands work them out or take them in parts. */

export const recordId = integer("id", 0, 2 ** 40 - 1);

export const recordUid = text("uid", (written) => {
  const ref = values.readRef(written);
  if (typeof ref === "string") return ref;
  throw invalid(`${quote(written)} is all digits, so it would read as an id.`);
});

export const taskIds = spelled(
  reading(values.prerequisites, (refs) => refs.map((ref) => parse(recordId, ref)).sort(ascending)),
  "list",
  "ids",
);

export const wholePlan: Value<Plan> = reading(
  looseRecord({ optional: { steps: values.points, acceptance: values.points } }),
  ({ steps = [], acceptance = [] }) => ({ steps, acceptance }),
);
