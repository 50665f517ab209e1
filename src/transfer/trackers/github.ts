import { quote } from "../../errors";
import { isRecord } from "../../input/fields";
import { pick } from "../../input/types";
import type { Priority } from "../../model";
import { omittedFrom } from "../new-task";
import {
  anyText,
  ignored,
  listOf,
  needed,
  type Reader,
  recordOf,
  textAs,
  time,
  wholeNumber,
} from "../readers";
import { type Issue, type IssueReader, NO_PLACE, type Tracker } from "./tracker";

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

const named =
  (key: string): Reader<string | undefined> =>
  (value) =>
    isRecord(value) ? recordOf({ [key]: anyText })(value)[key] : anyText(value);
/** `gh` prints some lists bare and some as `{ nodes }`. */
const nodes =
  <T>(read: Reader<T>): Reader<T[]> =>
  (value) =>
    listOf(read)(isRecord(value) && "nodes" in value ? (value.nodes ?? []) : value);

const SHAPE = {
  id: anyText,
  number: wholeNumber,
  url: anyText,
  title: anyText,
  body: anyText,
  state: textAs((text) => pick(["open", "closed", "merged"], text)),
  closed: (value: unknown): boolean => value === true,
  labels: nodes(named("name")),
  comments: nodes(recordOf({ author: named("login"), body: anyText, createdAt: time })),
  blockedBy: nodes(named("url")),
  createdAt: time,
  updatedAt: time,
  closedAt: time,
  blocking: ignored,
};

export const github: Tracker = {
  name: "GitHub",
  reader(skip): IssueReader {
    const read = recordOf(SHAPE, (key) => skip(`field ${quote(key)}`, NO_PLACE));
    return (record): Issue => {
      const issue = read(record);
      const title = needed(issue.title, "title", HINT);
      const labels = issue.labels?.flatMap((label) => label ?? []) ?? [];
      const ranks = labels.map((label) => label.slice(0, 40).replace(/^prio(rity)?\W*|\W*priority$/i, ""));
      const closed = issue.state ? issue.state !== "open" : (issue.closed ?? issue.closedAt !== undefined);
      return {
        // A number alone would confuse the issues of two repositories.
        key:
          issue.url?.trim() ??
          `#${needed(issue.number, "number", HINT)} ${issue.id ?? issue.createdAt ?? title}`,
        title,
        status: closed ? "done" : "pending",
        priority: PRIORITY_LABELS.find(([pattern]) => ranks.some((rank) => pattern.test(rank)))?.[1],
        url: issue.url?.trim(),
        labels,
        texts: [issue.body],
        omitted: omittedFrom((field) =>
          (SOURCE_KEYS[field] ?? [field]).some((key) => key in issue || key in (record as object)),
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
    };
  },
};
