import * as z from "zod/mini";
import { quote } from "../../errors";
import { checklistOf } from "../../input/checklist";
import { text } from "../../input/fields";
import { ignored, listOf, looseRecord, needed } from "../../input/schema";
import { time } from "../../input/time";
import { anyText, readNumber } from "../../input/values";
import { keysOf } from "../../lib/collections";
import type { Priority, Status } from "../../model";
import {
  type Deleted,
  farTime,
  headed,
  holdDescendants,
  type Issue,
  notBefore,
  skipStatus,
  type Tracker,
  word,
} from "./tracker";

interface Bead extends Issue {
  isDeferred: boolean;
  failed: boolean;
  /** It runs only if these fail. */
  fallbackFor: string[];
  /** It waits for these issues' children. */
  gathers: string[];
}

const STATUSES = new Map<string, Status>([
  ["open", "pending"],
  ["in_progress", "claimed"],
  ["hooked", "claimed"],
  ["review", "review"],
  ["in_review", "review"],
  ["closed", "done"],
]);
const HOLDING_STATUSES = ["blocked", "deferred", "pinned"];
/** `bd ready` never offers these. */
const NOT_WORK = ["merge-request", "gate", "molecule", "message", "agent", "role", "rig"];
const BLOCKING = ["blocks", "conditional-blocks", "waits-for"];
/** In a close reason, any of these means that the issue failed. */
const FAILURE = /fail|rejected|won'?t ?fix|cancell?ed|abandoned|blocked|error|timeout|aborted/i;
const PRIORITIES: Priority[] = ["urgent", "high", "normal"];
const HINT = "Expected Beads' issues.jsonl.";

const kind = text("text", (given) => given.trim().toLowerCase().replaceAll("_", "-"));
const flag = z.transform((given) => /^(true|1)$/i.test(String(given)));
const SHAPE = {
  _type: ignored,
  id: anyText,
  title: anyText,
  description: anyText,
  design: anyText,
  acceptance_criteria: anyText,
  notes: anyText,
  status: word,
  priority: text("text", (given) => readNumber(given.replace(/^\s*p/i, ""))),
  issue_type: kind,
  assignee: anyText,
  labels: listOf(anyText),
  external_ref: anyText,
  parent: anyText,
  pinned: flag,
  ephemeral: flag,
  is_template: flag,
  defer_until: farTime,
  created_at: time,
  updated_at: time,
  closed_at: time,
  close_reason: anyText,
  comments: listOf(looseRecord({ optional: { author: anyText, text: anyText, created_at: time } })),
  dependencies: listOf(looseRecord({ optional: { depends_on_id: anyText, type: kind } })),
  dependency_count: ignored,
  dependent_count: ignored,
  comment_count: ignored,
};

export const beads: Tracker<typeof SHAPE, Bead> = {
  name: "Beads",
  shape: SHAPE,
  leavesOut(written): [string, string] | null {
    const marks = Object.keys(written).filter((key) => key.startsWith("_"));
    const type = written[marks.find((key) => key.toLowerCase() === "_type") ?? "_type"];
    const isIssue =
      type === undefined ? marks.length === 0 || "title" in written : word.read(String(type)) === "issue";
    return isIssue ? null : [type === undefined ? "header" : `${quote(type)} record`, "it is not an issue"];
  },
  toIssue(issue, skip): Bead | Deleted {
    const { status = "open", priority = 2, dependencies = [], issue_type: type } = issue;
    const key = needed(issue.id, "id", HINT).trim();
    if (status === "tombstone") return { deleted: key, updatedAt: issue.updated_at };
    if (!STATUSES.has(status) && !HOLDING_STATUSES.includes(status)) skipStatus(skip, status);
    const linked = (...types: string[]): string[] =>
      dependencies.flatMap(
        ({ type = "blocks", depends_on_id: id }) => (types.includes(type) && id?.trim()) || [],
      );
    for (const { type = "blocks" } of dependencies)
      if (type !== "parent-child" && !BLOCKING.includes(type)) skip(`${type} link`, "it does not order work");
    const [parent = issue.parent?.trim(), ...otherParents] = linked("parent-child");
    if (otherParents.length > 0) skip("further parent", "a task has one parent");
    const deferral = notBefore("It is deferred until", issue.defer_until);
    const traits = {
      pinned: issue.pinned,
      ephemeral: issue.ephemeral,
      "a template": issue.is_template,
      [`of the type ${type}`]: NOT_WORK.includes(type ?? ""),
    };
    const trait = STATUSES.has(status) ? keysOf(traits).find((name) => traits[name]) : status;
    const after = linked(...BLOCKING);
    return {
      key,
      title: needed(issue.title, "title", HINT),
      status: STATUSES.get(status) ?? "pending",
      heldBecause: deferral ?? (trait && `Beads does not offer it, since it is ${trait}`),
      priority: PRIORITIES[priority] ?? "low",
      assignees: issue.assignee ? [issue.assignee] : [],
      url: issue.external_ref,
      labels: [...(issue.labels ?? []), ...(type ? [type] : [])],
      texts: [
        issue.description,
        headed("Design", issue.design),
        headed("Notes", issue.notes),
        headed("Do it only if this fails", linked("conditional-blocks").join(", ")),
      ],
      criteria: checklistOf(issue.acceptance_criteria ?? ""),
      createdAt: issue.created_at,
      updatedAt: issue.updated_at,
      doneAt: status === "closed" ? issue.closed_at : undefined,
      comments: [
        ...(issue.comments ?? []).map(({ author, text, created_at }) => ({
          by: author,
          text,
          at: created_at,
        })),
        { text: issue.close_reason && `Closed: ${issue.close_reason}`, at: issue.closed_at },
      ],
      parent,
      after,
      waitsEvenIfAbsent: after.filter((id) => id.startsWith("external:")),
      isDeferred: status !== "closed" && (deferral !== undefined || status === "deferred"),
      failed: FAILURE.test(issue.close_reason ?? ""),
      fallbackFor: linked("conditional-blocks"),
      gathers: linked("waits-for"),
    };
  },
  relate(issues): void {
    const children = Map.groupBy(issues.values(), ({ parent }) => parent);
    for (const issue of issues.values()) {
      const succeeded = issue.fallbackFor.find(
        (key) => issues.get(key)?.status === "done" && !issues.get(key)?.failed,
      );
      if (succeeded) issue.heldBecause ??= `It runs only if ${succeeded} fails, which it did not`;
      for (const child of issue.gathers.flatMap((key) => children.get(key) ?? []))
        if (child !== issue) issue.after.push(child.key);
    }
    holdDescendants(issues, ({ key, isDeferred }) =>
      isDeferred ? `It is part of ${key}, which is deferred` : undefined,
    );
  },
};
