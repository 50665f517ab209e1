import { PigeonError } from "../errors";
import { flagOf } from "../input/fields";
import { EDITABLE, refersToTasks } from "../input/task-fields";
import type { Context, Operation } from "./operation";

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

export function enforceRequirements(
  options: Pick<Context, "project" | "caller"> & {
    operation: Pick<Operation, "policy" | "input">;
    input: Record<string, unknown>;
  },
): void {
  // A project that demands a name wants one that somebody chose.
  const isDetected = options.caller.nameFrom === "agent";
  const input = isDetected ? { ...options.input, by: undefined } : options.input;
  const missing = options.project.require.filter((key) => {
    const [prefix, field = ""] = key.split(".");
    return (
      prefix === options.operation.policy && String((input as Record<string, unknown>)[field] ?? "") === ""
    );
  });
  if (missing.length === 0) return;
  const fields = missing.map((key) => key.slice(key.indexOf(".") + 1));
  throw new PigeonError(
    "invalid_input",
    `This project requires ${missing.join(", ")}${isDetected && fields.includes("by") ? ", and a detected name does not count" : ""}.`,
    `Add ${fields.map((field) => `--${flagOf(options.operation.input, field)}`).join(" and ")}${isDetected && fields.includes("by") ? ", to the command or to `pigeon mcp`" : ""}. \`pigeon requirements\` shows the rules.`,
    fields,
  );
}
