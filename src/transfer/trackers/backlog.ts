import * as z from "zod/mini";
import { quote } from "../../errors";
import { checklistOf } from "../../input/checklist";
import { ignored, listOf, needed } from "../../input/schema";
import { time } from "../../input/time";
import { anyText } from "../../input/values";
import type { Status } from "../../model";
import type { TaskFile } from "./backlog-folder";
import { type Comment, headed, type Issue, PRIORITY_WORDS, skipStatus, type Tracker, word } from "./tracker";

const STATUSES: [RegExp, Status][] = [
  [/^(to_?do|open|new|ready|pending|not_started)$/, "pending"],
  [/^(in_progress|doing|started|wip)$/, "claimed"],
  [/^((in|code|needs|ready_for)_)?review$/, "review"],
  [/^(done|completed?|closed|finished)$/, "done"],
  [/^(cancell?ed|won_?t_(do|fix)|wontfix|rejected|obsolete)$/, "cancelled"],
];
const HINT = "Expected a task of Backlog.md.";
const CRITERIA = ["acceptance criteria", "definition of done"];
const HEADING =
  /^##\s+(description|acceptance criteria|definition of done|implementation plan|implementation notes|notes|comments|final summary)(?:\s*\(optional\))?:?\s*$/i;
const MARKER = /^<!--\s*([\w:]+):(begin|end)\s*-->$/i;
const COMMENT = /^((?:(?:author|created):.*\n)+)---\n([\s\S]*?)\n---$/gim;

const SHAPE = {
  file: z.custom<TaskFile>(),
  id: anyText,
  title: anyText,
  status: word,
  assignee: listOf(anyText),
  labels: listOf(anyText),
  type: anyText,
  milestone: anyText,
  priority: word,
  dependencies: listOf(anyText),
  parent_task_id: anyText,
  parent: anyText,
  references: listOf(anyText),
  documentation: listOf(anyText),
  created_date: time,
  updated_date: time,
  ordinal: ignored,
  subtasks: ignored,
};

export const backlog: Tracker<typeof SHAPE> = {
  name: "Backlog.md",
  shape: SHAPE,
  toIssue(task, skip): Issue {
    const { folder, body, config, repeat } = task.file as TaskFile;
    const nameOf = (id: string): string =>
      id
        .trim()
        .toLowerCase()
        .replace(/^(?=\d)/, `${config.prefix}-`)
        .replace(/(?<!\d)0+(?=\d)/g, "");
    const name = nameOf(needed(task.id, "id", HINT));
    const { status: written = config.first } = task;
    // A project names its own columns. Tasks start in the first, and end in the last unless another says "done".
    const isLast =
      written === config.statuses.at(-1) &&
      written !== "blocked" &&
      !config.statuses.some((column) => statusOf(column) === "done");
    const known = statusOf(written) ?? (isLast ? "done" : written === config.first ? "pending" : undefined);
    const isClosed = known === "done" || known === "cancelled";
    const status = isClosed
      ? known
      : folder === "completed"
        ? "done"
        : folder === "archive"
          ? "cancelled"
          : folder === "drafts"
            ? undefined
            : known;
    const isDraft = folder === "drafts" || written === "draft";
    if (!status && !isDraft && written !== "blocked") skipStatus(skip, written);
    const sections = sectionsOf(body);
    const after = (task.dependencies ?? []).map(nameOf);
    const parent = task.parent_task_id ?? task.parent;
    return {
      // The id of an archived task is given out again, and every project starts at 1.
      key: `${config.project} ${name} ${task.created_date}${repeat > 0 ? ` (${repeat + 1})` : ""}`,
      name,
      title: needed(task.title, "title", HINT),
      status: status ?? "pending",
      heldBecause: status ? undefined : isDraft ? "It is a draft" : `It is ${quote(written)} in Backlog.md`,
      priority: PRIORITY_WORDS.get(task.priority ?? ""),
      assignees: task.assignee,
      labels: [...(task.labels ?? []), task.type, task.milestone].flatMap((label) => label ?? []),
      texts: [
        ...sections
          .filter(({ heading }) => !CRITERIA.includes(heading.toLowerCase()) && !/^comments$/i.test(heading))
          .map(({ heading, text }) => (/^(description)?$/i.test(heading) ? text : headed(heading, text))),
        headed("References", [...(task.references ?? []), ...(task.documentation ?? [])].join("\n")),
      ],
      criteria: sections
        .filter(({ heading }) => CRITERIA.includes(heading.toLowerCase()))
        .flatMap(({ text }) => checklistOf(text))
        .map((item) => ({ ...item, text: item.text.replace(/^#\d+\s+/, "") })),
      createdAt: task.created_date,
      updatedAt: task.updated_date,
      comments: sections
        .filter(({ heading }) => /^comments$/i.test(heading))
        .flatMap(({ text }) => commentsOf(text)),
      parent: parent && nameOf(parent),
      after,
      waitsEvenIfAbsent: after,
    };
  },
};

function statusOf(column: string): Status | undefined {
  return STATUSES.find(([pattern]) => pattern.test(column))?.[1];
}

/** Between a section's markers, a heading is part of its text. */
function sectionsOf(body: string): { heading: string; text: string }[] {
  const sections = [{ heading: "", lines: [] as string[] }];
  let isMarked = false;
  for (const line of body.split("\n")) {
    const marker = MARKER.exec(line.trim());
    const heading = isMarked ? null : HEADING.exec(line);
    if (marker) isMarked = marker[2]?.toLowerCase() === "begin";
    else if (heading) sections.push({ heading: heading[1] as string, lines: [] });
    // Any other heading ends a list of criteria, and starts text of its own.
    else if (!isMarked && line.startsWith("## ")) sections.push({ heading: "", lines: [line] });
    else sections.at(-1)?.lines.push(line);
  }
  return sections.map(({ heading, lines }) => ({ heading, text: lines.join("\n").trim() }));
}

function commentsOf(text: string): Comment[] {
  const comments = Array.from(text.matchAll(COMMENT), ([, head = "", body]): Comment => {
    const [by, at] = ["author", "created"].map((key) => new RegExp(`^${key}:(.+)`, "im").exec(head)?.[1]);
    return { by, at: at && time.read(at), text: body };
  });
  return [...comments, { text: text.replace(COMMENT, "") }];
}
