import * as z from "zod/mini";
import { choice, type Value } from "../../input/fields";
import { ignored, listOf, looseRecord, needed, type Part } from "../../input/schema";
import { time } from "../../input/time";
import { anyText, recordId } from "../../input/values";
import { isRecord } from "../../lib/collections";
import type { Priority } from "../../model";
import { omittedFrom } from "../new-task";
import type { Issue, Tracker } from "./tracker";

const HINT =
  "Export with `gh issue list --state all --limit 9999 --json number,title,body,state,url,labels,comments,createdAt,updatedAt,closedAt`.";
/** GitHub has no priority, but projects keep one in a label. */
const PRIORITY_LABELS: [RegExp, Priority][] = [
  [/^(p0|urgent|critical)$/i, "urgent"],
  [/^(p1|high)$/i, "high"],
  [/^(p[34]|low)$/i, "low"],
];

/** `gh` prints only the keys it is asked for. */
const SOURCE_KEYS: Record<string, string[]> = {
  status: ["state", "closed", "closedAt"],
  note: ["body"],
  priority: ["labels"],
  after: ["blockedBy"],
};

/** `gh` prints a label, a person or an issue as an object, of which one key matters. */
function named(key: string): Value<string | undefined, Record<string, string>> {
  const asObject = z.transform((given): unknown => (isRecord(given) ? given : { [key]: given }));
  return {
    form: z.pipe(asObject, looseRecord({ optional: { [key]: anyText } })),
    read: (record) => record[key],
  };
}

/** `gh` prints some lists bare and some as `{ nodes }`. */
function nodes<Item extends Part>(item: Item): ReturnType<typeof listOf<Item>> {
  return z.pipe(
    z.transform((given) => (isRecord(given) && "nodes" in given ? (given.nodes ?? []) : given)),
    listOf(item),
  );
}

const SHAPE = {
  id: anyText,
  number: recordId,
  url: anyText,
  title: anyText,
  body: anyText,
  state: choice(["open", "closed", "merged"]),
  closed: z.transform((given) => given === true),
  labels: nodes(named("name")),
  comments: nodes(looseRecord({ optional: { author: named("login"), body: anyText, createdAt: time } })),
  blockedBy: nodes(named("url")),
  createdAt: time,
  updatedAt: time,
  closedAt: time,
  blocking: ignored,
};

export const github: Tracker<typeof SHAPE> = {
  name: "GitHub",
  shape: SHAPE,
  toIssue(issue, _skip, written): Issue {
    const title = needed(issue.title, "title", HINT);
    const labels = issue.labels?.flatMap((label) => label ?? []) ?? [];
    const ranks = labels.map((label) => label.slice(0, 40).replace(/^prio(rity)?\W*|\W*priority$/i, ""));
    const closed = issue.state ? issue.state !== "open" : (issue.closed ?? issue.closedAt !== undefined);
    return {
      // A number alone would confuse the issues of two repositories.
      key:
        issue.url?.trim() ??
        `#${needed(issue.number, "number", HINT)} ${issue.id ?? issue.createdAt ?? title}`,
      number: issue.number ?? numberIn(issue.url),
      title,
      status: closed ? "done" : "pending",
      priority: PRIORITY_LABELS.find(([pattern]) => ranks.some((rank) => pattern.test(rank)))?.[1],
      url: issue.url?.trim(),
      labels,
      texts: [issue.body],
      omitted: omittedFrom((field) =>
        (SOURCE_KEYS[field] ?? [field]).some((key) => key in issue || key in written),
      ),
      createdAt: issue.createdAt,
      updatedAt: issue.updatedAt,
      doneAt: closed ? issue.closedAt : undefined,
      comments: (issue.comments ?? []).map(({ author, body, createdAt }) => ({
        by: author,
        text: body,
        at: createdAt,
      })),
      after: issue.blockedBy?.flatMap((url) => url ?? []) ?? [],
    };
  },
};

function numberIn(url = ""): number | undefined {
  const digits = /\/(?:issues|pull)\/(\d{1,12})\s*$/.exec(url)?.[1];
  return digits === undefined ? undefined : Number(digits);
}
