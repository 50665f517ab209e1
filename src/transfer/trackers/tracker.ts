import { stableUid } from "../../db/uid";
import { invalid, quote, within } from "../../errors";
import { type Loose, looseRecord, parse, type Shape } from "../../input/schema";
import * as values from "../../input/values";
import { clip } from "../../lib/clip";
import { ascending, subset, unique } from "../../lib/collections";
import { type Bundle, emptyBundle, type Row, SkipList } from "../bundle";
import type { Placed } from "../json";
import { madeUpEvent } from "../merge/history";
import { completeTask, type PartialTask } from "../new-task";

export interface Comment {
  by?: string;
  at?: string;
  text?: string;
}

const AS_GIVEN = [
  "status",
  "priority",
  "createdAt",
  "updatedAt",
  "claimedAt",
  "doneAt",
  "omitted",
  "number",
] as const;

/** One record of another tracker, in Pigeon's terms. */
export interface Issue extends Pick<PartialTask, "title" | (typeof AS_GIVEN)[number]> {
  /** What makes it the same record in a later export. */
  key: string;
  owner?: string;
  url?: string;
  /** The parts of the note. */
  texts: (string | undefined)[];
  labels?: string[];
  comments: Comment[];
  /** The keys of the issues that block it. */
  after: string[];
}

type Skip = (noun: string, why: string) => void;

export interface Tracker<Keys extends Shape = Shape> {
  name: string;
  /** The keys of one of its records. Any other is reported as left out. */
  shape: Keys;
  /** Null for a record that it has skipped. `written` still has the keys that are null or blank. */
  toIssue(record: Loose<Keys>, skip: Skip, written: object): Issue | null;
}

export function readTracker(tracker: Tracker, records: readonly Placed[], now: string): Bundle {
  const skipped = new SkipList();
  const issues = new Map<string, Issue & { place: string }>();
  let current = "";
  const skip: Skip = (noun, why) => skipped.add(noun, why, current);
  const onUnknown = (key: string): void => skip(`field ${quote(key)}`, "Pigeon has no such field");
  const schema = looseRecord({ optional: tracker.shape, onUnknown });
  for (const { value, place } of records) {
    current = place;
    const issue = within(place, () => tracker.toIssue(parse(schema, value), skip, value as object));
    if (issue && issues.has(issue.key))
      throw invalid(`${place}: ${issue.key} is already on ${issues.get(issue.key)?.place}.`);
    if (issue) issues.set(issue.key, Object.assign(issue, { place }));
  }

  // Oldest first, since that is the order in which tasks are claimed.
  const ordered = [...issues.values()].sort(
    (a, b) =>
      Number((a.createdAt ?? "") > (b.createdAt ?? "")) - Number((a.createdAt ?? "") < (b.createdAt ?? "")),
  );
  const idOf = new Map(ordered.map(({ key }, index) => [key, index + 1]));
  const bundle = emptyBundle();
  ordered.forEach((issue, index) => {
    const absentBlockers = issue.after
      .filter((key) => !idOf.has(key))
      .map((key) => ({ uid: stableUid(`${tracker.name} ${key}`), link: `${issue.key} → ${key}` }));
    const after = unique(issue.after.flatMap((key) => idOf.get(key) ?? [])).sort(ascending);
    const origin = `${tracker.name} ${issue.key}`;
    within(issue.place, () => {
      const task = completeTask(
        taskOf(issue, { id: index + 1, uid: stableUid(origin), origin, after, absentBlockers }),
        now,
      );
      bundle.tasks.push(task);
      for (const event of commentEvents(issue, task))
        bundle.events.push(Object.assign(event, { id: bundle.events.length + 1 }));
    });
  });
  return { ...bundle, skipped: skipped.list() };
}

/** What does not fit its field goes into the note. */
function taskOf(issue: Issue, placed: Omit<PartialTask, "title">): PartialTask {
  const title = within("title", () => values.title.read(clip(issue.title.trim(), values.LIMITS.title)));
  const isLink = issue.url !== undefined && /^https?:/.test(issue.url) && values.isUrl(issue.url);
  const texts = [
    title === issue.title.trim() ? undefined : issue.title,
    ...issue.texts,
    isLink ? undefined : issue.url,
  ];
  return {
    ...subset(issue, AS_GIVEN),
    ...placed,
    title,
    url: (isLink && issue.url) || null,
    note: within("description", () => values.note.read(texts.filter((text) => text?.trim()).join("\n\n"))),
    labels: within("labels", () =>
      values.labels.read((issue.labels ?? []).map((label) => label.replace(/,\s*/g, " "))),
    ),
    claimedBy: issue.status === "pending" ? null : values.nameFrom(issue.owner),
  };
}

function commentEvents(issue: Issue, task: Row<"tasks">): Row<"events">[] {
  return issue.comments.flatMap(({ by, at, text }) =>
    text?.trim()
      ? madeUpEvent(`${task.uid} ${at} ${by} ${text}`, {
          kind: "commented",
          at: at ?? task.updatedAt,
          by: values.nameFrom(by),
          taskId: task.id,
          text: within("comment", () => values.body.read(text)),
        })
      : [],
  );
}
