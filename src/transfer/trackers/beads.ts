import { quote } from "../../errors";
import { text } from "../../input/fields";
import { ignored, listOf, looseRecord, needed } from "../../input/schema";
import { time } from "../../input/time";
import { anyText, readNumber } from "../../input/values";
import type { Priority, Status } from "../../model";
import type { Issue, Tracker } from "./tracker";

const STATUSES = new Map<string, Status>([
  ["open", "pending"],
  ["pinned", "pending"],
  ["in_progress", "claimed"],
  ["hooked", "claimed"],
  ["blocked", "blocked"],
  ["deferred", "blocked"],
  ["closed", "done"],
]);
const PRIORITIES: Priority[] = ["urgent", "high", "normal"];
const HINT = "Expected Beads' issues.jsonl.";

const SHAPE = {
  id: anyText,
  title: anyText,
  description: anyText,
  design: anyText,
  acceptance_criteria: anyText,
  notes: anyText,
  status: text(
    "text",
    (word) =>
      word
        .normalize("NFKC")
        .toLowerCase()
        .match(/\p{L}+/gu)
        ?.join("_") ?? word,
  ),
  priority: text("text", (word) => readNumber(word.replace(/^\s*p/i, ""))),
  assignee: anyText,
  labels: listOf(anyText),
  external_ref: anyText,
  created_at: time,
  updated_at: time,
  closed_at: time,
  close_reason: anyText,
  comments: listOf(looseRecord({ optional: { author: anyText, text: anyText, created_at: time } })),
  dependencies: listOf(
    looseRecord({
      optional: { depends_on_id: anyText, type: text("text", (word) => word.trim().toLowerCase()) },
    }),
  ),
  dependency_count: ignored,
  dependent_count: ignored,
  comment_count: ignored,
};

export const beads: Tracker<typeof SHAPE> = {
  name: "Beads",
  shape: SHAPE,
  toIssue(issue, skip): Issue | null {
    const { status = "open", priority = 2, dependencies = [] } = issue;
    const key = needed(issue.id, "id", HINT).trim();
    if (status === "tombstone") {
      skip("issue", "it was deleted");
      return null;
    }
    if (!STATUSES.has(status))
      skip(
        `status ${quote(status)}`,
        "Pigeon has no such status, so the task is blocked until you release it",
      );
    const blocking = dependencies.filter(({ type = "blocks" }) => type === "blocks");
    for (const link of dependencies)
      if (!blocking.includes(link)) skip(`${link.type} link`, "only blocking links order tasks");
    const headed = (heading: string, text?: string): string | undefined => text && `${heading}:\n${text}`;
    return {
      key,
      title: needed(issue.title, "title", HINT),
      status: STATUSES.get(status) ?? "blocked",
      priority: PRIORITIES[priority] ?? "low",
      owner: issue.assignee,
      url: issue.external_ref,
      labels: issue.labels,
      texts: [
        issue.description,
        headed("Design", issue.design),
        headed("Acceptance criteria", issue.acceptance_criteria),
        headed("Notes", issue.notes),
      ],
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
      after: blocking.flatMap((link) => link.depends_on_id?.trim() ?? []),
    };
  },
};
