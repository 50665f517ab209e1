/** Turns any tracker's records into tasks to merge. */

import { linksClosingCycles } from "../../commands/tasks/break-cycles";
import { RecordSpool } from "../../db/spool";
import { stableUid } from "../../db/uid";
import { invalid, quote, within } from "../../errors";
import { planFrom } from "../../input/checklist";
import { looseRecord, parse } from "../../input/schema";
import * as values from "../../input/values";
import { clip } from "../../lib/clip";
import { ascending, byText, isRecord, keysOf, subset, unique } from "../../lib/collections";
import { SkipList } from "../../lib/skip-list";
import { EVERYBODY } from "../../model";
import { type Bundle, emptyBundle, type Row } from "../bundle";
import { madeUpEvent } from "../merge/history";
import { completeTask, holdBack, omittedFrom, type PartialTask, withDescendants } from "../new-task";
import type { Placed } from "./records";
import { AS_GIVEN, type Deleted, headed, type Issue, type Skip, type Tracker } from "./tracker";

/** An issue's long texts wait in a spool, at `index`, while the issues are put in order. */
type PlacedIssue = Issue & { place: string; index: number };
type Texts = Pick<Issue, "texts" | "comments" | "criteria">;
type Linked = Pick<Row<"tasks">, "id" | "uid" | "title" | "status" | "after" | "parent">;

const NO_TEXTS: Record<keyof Texts, undefined> = {
  texts: undefined,
  comments: undefined,
  criteria: undefined,
};

export function readTracker(
  tracker: Tracker,
  records: Iterable<Placed>,
  now: string,
  skipped = new SkipList(),
): Bundle {
  const texts = new RecordSpool<Texts>();
  const { issues, deleted } = readIssues(tracker, records, texts, skipped);
  // Oldest first, since that is the order in which tasks are claimed.
  const ordered = issues.sort(byText(({ createdAt = "" }) => createdAt));
  tracker.relate?.(new Map(ordered.map((issue) => [issue.name ?? issue.key, issue])));
  const idOf = new Map<string, number>();
  // Where a name has been used again, links mean the latest that was not dropped.
  for (const [index, { key, name = key, status }] of ordered.entries())
    if (status !== "cancelled" || !idOf.has(name)) idOf.set(name, index + 1);
  const uidOf = (key: string): string => stableUid(`${tracker.name} ${key}`);
  const bundle = emptyBundle();
  const linked = ordered.map(
    ({ key, title, status = "pending", after, parent }, index): Linked => ({
      id: index + 1,
      uid: uidOf(key),
      title,
      status,
      after: unique(after.flatMap((other) => idOf.get(other) ?? [])).sort(ascending),
      parent: idOf.get(parent ?? "") ?? null,
    }),
  );
  const inCycles = holdCycles(linked, skipped);
  ordered.forEach((placed, index) => {
    const issue = { ...placed, ...texts.at(placed.index) };
    const { key, name = key, parent } = issue;
    const absent = (other: string): { uid: string; link: string } => ({
      uid: uidOf(other),
      link: `${name} → ${other}`,
    });
    const origin = `${tracker.name} ${name}`;
    const links = {
      ...subset(linked[index] as Linked, ["id", "uid", "after", "parent"]),
      absentBlockers: issue.after
        .filter((other) => !idOf.has(other) && !deleted.has(other))
        .map((other) => ({ ...absent(other), holds: issue.waitsEvenIfAbsent?.includes(other) ?? false })),
      absentParent: parent === undefined || idOf.has(parent) ? undefined : absent(parent),
    };
    within(issue.place, () => {
      values.prerequisites.read(links.after);
      const task = completeTask(taskOf(issue, { origin, ...links }), now);
      holdBack(task, issue.heldBecause ?? inCycles.get(task.id));
      if ((issue.assignees?.length ?? 0) > 1)
        skipped.add("further assignee", "a task is for one name", issue.place);
      bundle.tasks.push(task);
      for (const event of commentEvents(issue, task))
        bundle.events.push(Object.assign(event, { id: bundle.events.length + 1 }));
    });
  });
  bundle.deleted = [];
  for (const { deleted: key, updatedAt } of deleted.values()) {
    if (idOf.has(key)) continue;
    const omitted = omittedFrom((field) => field === "status");
    const known = {
      id: bundle.tasks.length + bundle.deleted.length + 1,
      uid: uidOf(key),
      title: key,
      origin: `${tracker.name} ${key}`,
    };
    bundle.deleted.push(completeTask({ ...known, status: "cancelled", updatedAt, omitted }, now));
  }
  return { ...bundle, skipped: skipped.list() };
}

function readIssues(
  tracker: Tracker,
  records: Iterable<Placed>,
  texts: RecordSpool<Texts>,
  skipped: SkipList,
): { issues: PlacedIssue[]; deleted: Map<string, Deleted> } {
  const issues = new Map<string, PlacedIssue>();
  const deleted = new Map<string, Deleted>();
  let current = "";
  const skip: Skip = (noun, why) => skipped.add(noun, why, current);
  const onUnknown = (key: string): void => skip(`field ${quote(key)}`, "Pigeon has no such field");
  const schema = looseRecord({ optional: tracker.shape, onUnknown });
  for (const { value, place } of records) {
    current = place;
    const leftOut = isRecord(value) && tracker.leavesOut?.(value);
    if (leftOut) skip(...leftOut);
    const issue =
      !leftOut && within(place, () => tracker.toIssue(parse(schema, value), skip, value as object));
    if (!issue) continue;
    if ("deleted" in issue) {
      skip("record", "it was deleted; if it is open here, it is cancelled");
      deleted.set(issue.deleted, issue);
      continue;
    }
    const twin = issues.get(issue.key);
    if (twin && twin.title !== issue.title)
      throw invalid(`${place}: ${issue.key} is already on ${twin.place}.`);
    // Pages overlap when an issue is added between two requests.
    if (twin) skip("record", "the file has it twice, and the later version counts");
    if (twin && (twin.updatedAt ?? "") > (issue.updatedAt ?? "")) continue;
    const index = texts.push(subset(issue, keysOf(NO_TEXTS)));
    // A copy is half the size, since it does not hold on to the pieces that its texts were put together from.
    const copy: PlacedIssue = JSON.parse(JSON.stringify({ ...issue, ...NO_TEXTS, place, index }));
    issues.set(copy.key, copy);
  }
  return { issues: [...issues.values()], deleted };
}

/** What does not fit its field goes into the description. */
function taskOf(issue: Issue, placed: Omit<PartialTask, "title">): PartialTask {
  const title = within("title", () => values.title.read(clip(issue.title.trim(), values.LIMITS.title)));
  const isLink = issue.url !== undefined && /^https?:/.test(issue.url) && values.isUrl(issue.url);
  const { plan, rest } = planFrom({ acceptance: issue.criteria });
  const texts = [
    title === issue.title.trim() ? undefined : issue.title,
    ...issue.texts,
    headed("More criteria", rest.join("\n")),
    isLink ? undefined : issue.url,
  ];
  const name = values.nameFrom(issue.assignees?.[0]);
  const isOwned = issue.status === "claimed" || issue.status === "review" || issue.status === "done";
  return {
    ...subset(issue, AS_GIVEN),
    ...placed,
    title,
    plan,
    url: (isLink && issue.url) || null,
    description: within("description", () =>
      values.note.read(texts.filter((text) => text?.trim()).join("\n\n")),
    ),
    labels: within("labels", () =>
      values.labels.read((issue.labels ?? []).map((label) => label.replace(/,\s*/g, " "))),
    ),
    assignee: name === EVERYBODY ? null : name,
    claimedBy: isOwned ? name : null,
  };
}

/** A link must be dropped from each cycle. That must not make ready what never could be at the source. */
function holdCycles(tasks: Linked[], skipped: SkipList): Map<number, string> {
  // The merge drops these, and reports them.
  const orphans = new Set(linksClosingCycles({ nodes: tasks, field: "parent" }).map(({ id }) => id));
  const nodes = tasks.map((task) => (orphans.has(task.id) ? { ...task, parent: null } : task));
  const held = new Map<number, string>();
  for (const { id, other } of linksClosingCycles({ nodes, field: "after" })) {
    const [task, blocker] = [tasks[id - 1] as Linked, tasks[other - 1] as Linked];
    // A parent waits for its own child all the same.
    if (blocker.status === "done" || blocker.parent === id) continue;
    held.set(id, `It is in a cycle with ${quote(blocker.title.trim())}`);
    skipped.add(
      "prerequisite",
      "it would close a cycle",
      `${quote(task.title.trim())} after ${quote(blocker.title.trim())}`,
    );
    task.after = task.after.filter((prerequisite) => prerequisite !== other);
  }
  return withDescendants(held, tasks);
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
