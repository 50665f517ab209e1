import { PigeonError } from "../errors";
import { flagOf } from "../input/fields";
import { EDITABLE, refersToTasks } from "../input/task-fields";
import type { Operation } from "./operation";

/** The optional fields that a project may demand, by command. */
export const REQUIRABLE = {
  add: ["by", "intent", ...EDITABLE.filter((field) => field !== "title" && !refersToTasks(field))],
  claim: ["by", "intent"],
  update: ["by", "intent", "note"],
  block: ["by", "intent", "blockedBy"],
  release: ["by", "intent", "note"],
  submit: ["by", "intent", "note"],
  cancel: ["by", "intent", "note"],
  done: ["by", "intent", "note"],
  reopen: ["by", "intent", "note"],
  plan: ["by", "intent"],
  comment: ["by"],
  decision: ["by", "task"],
  handoff: ["by"],
  message: ["by"],
};

export function requirementKeys(): string[] {
  return Object.entries(REQUIRABLE).flatMap(([command, fields]) =>
    fields.map((field) => `${command}.${field}`),
  );
}

export function enforceRequirements(options: {
  operation: Pick<Operation, "policy" | "input">;
  input: Record<string, unknown>;
  keys: readonly string[];
}): void {
  const missing = options.keys.filter((key) => {
    const [prefix, field = ""] = key.split(".");
    return prefix === options.operation.policy && String(options.input[field] ?? "") === "";
  });
  if (missing.length === 0) return;
  const fields = missing.map((key) => key.slice(key.indexOf(".") + 1));
  throw new PigeonError(
    "invalid_input",
    `This project requires ${missing.join(", ")}.`,
    `Add ${fields.map((field) => `--${flagOf(options.operation.input, field)}`).join(" and ")}. \`pigeon requirements\` shows the rules.`,
    fields,
  );
}
