import { linksClosingCycles } from "../../commands/tasks/break-cycles";
import { stableUid } from "../../db/uid";
import { invalid, quote, within } from "../../errors";
import { planFrom } from "../../input/checklist";
import { looseRecord, parse } from "../../input/schema";
import * as values from "../../input/values";
import { clip } from "../../lib/clip";
import { ascending, isRecord, subset, unique } from "../../lib/collections";
import { SkipList } from "../../lib/skip-list";
import { EVERYBODY } from "../../model";
import { type Bundle, emptyBundle, type Row } from "../bundle";
import type { Placed } from "../json";
import { madeUpEvent } from "../merge/history";
import { completeTask, holdBack, type PartialTask } from "../new-task";
import { AS_GIVEN, headed, type Issue, type Skip, type Tracker } from "./tracker";

/** Turns any tracker's records into tasks to merge. */

type PlacedIssue = Issue & { place: string };

export function readTracker(
  tracker: Tracker,
  records: readonly Placed[],
  now: string,
  skipped = new SkipList(),
): Bundle {
  // Oldest first, since that is the order in which tasks are claimed.
  const ordered = readIssues(tracker, records, skipped).sort(
    (a, b) =>
      Number((a.createdAt ?? "") > (b.createdAt ?? "")) - Number((a.createdAt ?? "") < (b.createdAt ?? "")),
  );
  tracker.relate?.(new Map(ordered.map((issue) => [issue.key, issue])));
  const idOf = new Map<string, number>();
  // Where a name has been used again, links mean the latest that was not dropped.
  for (const [index, { key, name = key, status }] of ordered.entries())
    if (status !== "cancelled" || !idOf.has(name)) idOf.set(name, index + 1);
  const bundle = emptyBundle();
  ordered.forEach((issue, index) => {
    const { key, name = key, parent } = issue;
    const absent = (other: string): { uid: string; link: string } => ({
      uid: stableUid(`${tracker.name} ${other}`),
      link: `${name} → ${other}`,
    });
    const origin = `${tracker.name} ${key}`;
    const links = {
      after: unique(issue.after.flatMap((other) => idOf.get(other) ?? [])).sort(ascending),
      absentBlockers: issue.after
        .filter((other) => !idOf.has(other))
        .map((other) => ({ ...absent(other), holds: issue.waitsEvenIfAbsent?.includes(other) ?? false })),
      parent: idOf.get(parent ?? ""),
      absentParent: parent === undefined || idOf.has(parent) ? undefined : absent(parent),
    };
    within(issue.place, () => {
      values.prerequisites.read(links.after);
      const task = completeTask(
        taskOf(issue, { id: index + 1, uid: stableUid(origin), origin, ...links }),
        now,
      );
      if (issue.heldBecause) holdBack(task, issue.heldBecause);
      if ((issue.assignees?.length ?? 0) > 1)
        skipped.add("further assignee", "a task is for one name", issue.place);
      bundle.tasks.push(task);
      for (const event of commentEvents(issue, task))
        bundle.events.push(Object.assign(event, { id: bundle.events.length + 1 }));
    });
  });
  holdCycles(bundle.tasks, skipped);
  return { ...bundle, skipped: skipped.list() };
}

function readIssues(tracker: Tracker, records: readonly Placed[], skipped: SkipList): PlacedIssue[] {
  const issues = new Map<string, PlacedIssue>();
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
    const twin = issues.get(issue.key);
    if (twin && twin.title !== issue.title)
      throw invalid(`${place}: ${issue.key} is already on ${twin.place}.`);
    // Pages overlap when an issue is added between two requests.
    if (twin) skip("record", "the file has it twice, and the later version counts");
    if (!twin || (twin.updatedAt ?? "") <= (issue.updatedAt ?? ""))
      issues.set(issue.key, Object.assign(issue, { place }));
  }
  return [...issues.values()];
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
function holdCycles(tasks: Row<"tasks">[], skipped: SkipList): void {
  if (linksClosingCycles({ nodes: tasks, field: "parent" }).length > 0) return;
  for (const { id, other } of linksClosingCycles({ nodes: tasks, field: "after" })) {
    const [task, blocker] = [tasks[id - 1] as Row<"tasks">, tasks[other - 1] as Row<"tasks">];
    // A parent waits for its own child all the same.
    if (blocker.status === "done" || blocker.parent === id) continue;
    holdBack(task, `It is in a cycle with ${quote(blocker.title)}`);
    skipped.add(
      "prerequisite",
      "it would close a cycle",
      `${quote(task.title)} after ${quote(blocker.title)}`,
    );
    task.after = task.after.filter((prerequisite) => prerequisite !== other);
  }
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
