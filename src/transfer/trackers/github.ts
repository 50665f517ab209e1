import * as z from "zod/mini";
import { choice, plainKey, type Value } from "../../input/fields";
import { ignored, listOf, looseRecord, needed, type Part } from "../../input/schema";
import { time } from "../../input/time";
import { anyText, recordId } from "../../input/values";
import { isRecord, recordFrom } from "../../lib/collections";
import type { Priority } from "../../model";
import { omittedFrom } from "../new-task";
import type { Placed } from "./records";
import { type Issue, type Tracker, word } from "./tracker";

const HINT =
  "Export with `gh issue list --state all --limit 9999 --json number,title,body,state,stateReason,url,labels,assignees,comments,blockedBy,parent,createdAt,updatedAt,closedAt`.";
/** GitHub has no priority, but projects keep one in a label. */
const PRIORITY_LABELS: [RegExp, Priority][] = [
  [/^(p0|urgent|critical)$/i, "urgent"],
  [/^(p1|high)$/i, "high"],
  [/^(p[34]|low)$/i, "low"],
];

/** `gh` prints only the keys it is asked for. */
const SOURCE_KEYS: Record<string, string[]> = {
  status: ["state", "closed", "closedAt"],
  description: ["body"],
  note: ["state", "closed", "closedAt"],
  assignee: ["assignees", "assignee"],
  parent: ["parent", "parentIssueUrl", "htmlUrl"],
  url: ["url", "htmlUrl"],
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
    z.transform((given) => (isRecord(given) ? (valueAt(given, "nodes") ?? []) : given)),
    listOf(item),
  );
}

/** Undefined if the record has no such key, however spelt. */
function valueAt(record: Record<string, unknown>, key: string): unknown {
  const plain = plainKey(key);
  return record[key] ?? record[Object.keys(record).find((spelling) => plainKey(spelling) === plain) ?? key];
}

const person = named("login");
const counts = looseRecord({ optional: { blocked_by: recordId } });
const link = looseRecord({ optional: { url: anyText, state: word } });
/** The REST API spells these with underscores, which counts as the same. */
const SHAPE = {
  id: anyText,
  number: recordId,
  url: anyText,
  htmlUrl: anyText,
  title: anyText,
  body: anyText,
  state: choice(["open", "closed", "merged"]),
  stateReason: word,
  closed: z.transform((given) => given === true),
  labels: nodes(named("name")),
  issueType: named("name"),
  type: named("name"),
  assignees: nodes(person),
  assignee: person,
  // The REST API gives only their number.
  comments: z.union([
    z.number(),
    z.pipe(z.string(), z.coerce.number()),
    nodes(looseRecord({ optional: { author: person, body: anyText, createdAt: time } })),
  ]),
  blockedBy: nodes(
    z.pipe(
      z.transform((given): unknown => (isRecord(given) ? given : { url: given })),
      link,
    ),
  ),
  issueDependenciesSummary: counts,
  parent: named("url"),
  parentIssueUrl: anyText,
  createdAt: time,
  updatedAt: time,
  closedAt: time,
  // These say again what others do, or are the API's own addresses.
  ...recordFrom(
    [
      "blocking",
      "subIssues",
      "subIssuesSummary",
      "nodeId",
      "repositoryUrl",
      "labelsUrl",
      "commentsUrl",
      "eventsUrl",
      "timelineUrl",
    ],
    () => ignored,
  ),
};

/** A search's reply has its issues in `items`. */
export function githubRecords(records: Iterable<Placed>): Iterable<Placed> {
  return Iterator.from(records).flatMap(({ value, place }) =>
    isRecord(value) && Array.isArray(value.items)
      ? value.items.map((item, index) => ({ value: item, place: `${place}, item ${index + 1}` }))
      : [{ value, place }],
  );
}

export const github: Tracker<typeof SHAPE> = {
  name: "GitHub",
  shape: SHAPE,
  leavesOut(written): [string, string] | null {
    const isPull = Object.entries(written).some(([key, value]) => {
      const plain = plainKey(key);
      return (
        (plain === "pullrequest" && value !== null) ||
        ((plain === "url" || plain === "htmlurl") && /\/pulls?\/\d+\s*$/i.test(String(value)))
      );
    });
    return isPull ? ["pull request", "it is not an issue"] : null;
  },
  toIssue(issue, skip, written): Issue {
    const title = needed(issue.title, "title", HINT);
    const url = webPage(issue.htmlUrl ?? issue.url);
    const labels = [...(issue.labels ?? []), issue.issueType ?? issue.type].flatMap((label) => label ?? []);
    const ranks = labels.map((label) => label.slice(0, 40).replace(/^prio(rity)?\W*|\W*priority$/i, ""));
    const closed = issue.state ? issue.state !== "open" : (issue.closed ?? issue.closedAt !== undefined);
    const isDropped = closed && (issue.stateReason === "not_planned" || issue.stateReason === "duplicate");
    const comments = Array.isArray(issue.comments) ? issue.comments : [];
    if (typeof issue.comments === "number" && issue.comments > 0)
      skip("issue's comments", "the REST API gives only their number; `gh issue list` gives their text");
    const keys = new Set(Object.keys(written).map(plainKey));
    const blockers = issue.blockedBy ?? [];
    const isBlockedUnseen = blockers.length === 0 && (issue.issueDependenciesSummary?.blocked_by ?? 0) > 0;
    if (isBlockedUnseen)
      skip(
        "issue's blockers",
        "the REST API gives only their number, so the task is blocked until you release it",
      );
    return {
      // A number alone would confuse the issues of two repositories.
      key: url ?? `#${needed(issue.number, "number", HINT)} ${issue.id ?? issue.createdAt ?? title}`,
      number: issue.number ?? numberIn(url),
      title,
      status: isDropped ? "cancelled" : closed ? "done" : "pending",
      heldBecause: isBlockedUnseen ? "It is blocked by other issues on GitHub" : undefined,
      priority: PRIORITY_LABELS.find(([pattern]) => ranks.some((rank) => pattern.test(rank)))?.[1],
      assignees: (issue.assignees ?? [issue.assignee]).flatMap((login) => login ?? []),
      url,
      labels,
      texts: [issue.body],
      omitted: omittedFrom((field) => (SOURCE_KEYS[field] ?? [field]).some((key) => keys.has(plainKey(key)))),
      createdAt: issue.createdAt,
      updatedAt: issue.updatedAt ?? (isDropped ? issue.closedAt : undefined),
      doneAt: closed && !isDropped ? issue.closedAt : undefined,
      comments: comments.map(({ author, body, createdAt }) => ({ by: author, text: body, at: createdAt })),
      parent: webPage(issue.parent ?? issue.parentIssueUrl, url),
      after: blockers.flatMap((blocker) => blocker.url ?? []),
      waitsEvenIfAbsent: blockers.flatMap((blocker) => (blocker.state === "open" && blocker.url) || []),
    };
  },
  relate(issues): void {
    // There, an issue that is closed for any reason blocks nothing.
    for (const issue of issues.values())
      issue.after = issue.after.filter((key) => issues.get(key)?.status !== "cancelled");
  },
};

/** The page for an address in the API. `sibling` is a page on the same server. */
function webPage(address?: string, sibling?: string): string | undefined {
  const [, host, path] =
    /^(https?:\/\/[^/]+)(?:\/api\/v3)?\/repos(\/[^/]+\/[^/]+\/issues\/\d+)$/.exec(address?.trim() ?? "") ??
    [];
  return host && path
    ? (URL.parse(sibling ?? "")?.origin ?? host.replace("//api.", "//")) + path
    : address?.trim();
}

function numberIn(url = ""): number | undefined {
  const digits = /\/issues\/(\d{1,12})\s*$/.exec(url)?.[1];
  return digits === undefined ? undefined : Number(digits);
}
