/** Reads a Markdown plan, or plain lines, as tasks. */

import { invalid, within } from "../../errors";
import { clip } from "../../lib/clip";
import { unique } from "../../lib/collections";
import type { SkipList } from "../../lib/skip-list";
import type { Task } from "../../model";
import { planFrom, withoutMarker } from "../checklist";
import * as values from "../values";
import { type Block, codeLines, readBlocks } from "./blocks";
import { fileNamesIn } from "./file-names";
import { Numbering } from "./numbering";
import { Outline, type Outlined, type Style } from "./outline";
import { referencesBeneath, referencesIn } from "./references";
import { isStruck, isTaskHeading, labelOf, splitTitle, statedStatus } from "./wording";

export interface PlannedTask extends Pick<Task, "title" | "description" | "labels" | "plan"> {
  status: "pending" | "blocked" | "done" | "cancelled";
  line: number;
  /** What may be the files that it works in. */
  fileNames: string[];
  /** These are places in the list of planned tasks. A parent always comes before its children. */
  parent: number | null;
  after: number[];
}

const MAX_TASKS = 250_000;
const LEFT_OUT: Partial<Record<Block["kind"], [noun: string, why: string]>> = {
  prose: ["line of prose", "it belongs to no task"],
  item: ["list item", "it is not a task in a file of this shape"],
  table: ["table", "tables are not read"],
  code: ["code block", "it belongs to no task"],
};

export function readPlan(source: string, skipped: SkipList): PlannedTask[] {
  const { lines, blocks } = readBlocks(source);
  const outline = new Outline(lines, blocks, skipped);
  if (outline.tasks.length === 0) throw invalid("The list has no tasks.", "Write one task on each line.");
  if (outline.tasks.length > MAX_TASKS)
    throw invalid(`The list is over the limit of ${MAX_TASKS.toLocaleString("en")} tasks.`, "Split it.");
  const bodies = Map.groupBy(lines.keys(), (line) => outline.owners[line]);
  const places = new Map(outline.tasks.map((task, index) => [task, index]));
  const labels = new Map<string, string | null>();
  const labelFor = (heading: string): string | [] => {
    if (!labels.has(heading)) labels.set(heading, labelOf(heading));
    return labels.get(heading) ?? [];
  };
  const code = codeLines(blocks);
  const prose = outline.tasks.map((task) =>
    (bodies.get(task) ?? []).filter((line) => !code.has(line)).map((line) => lines[line] ?? ""),
  );
  const tasks = outline.tasks.map((task, index): PlannedTask => {
    const body = descriptionOf({ own: bodies.get(task) ?? [], lines, code, steps: outline.stepLines });
    const stated = prose[index]?.map((line) => statedStatus(withoutMarker(line))).find(Boolean);
    const isDropped = outline.style !== "lines" && isStruck(task.text);
    const parent = task.parent && (places.get(task.parent) ?? null);
    return {
      ...within(`Line ${task.line + 1}`, () =>
        textsOf(isDropped ? { ...task, text: task.text.replaceAll("~~", "") } : task, body, outline.style),
      ),
      status: task.done ? "done" : isDropped ? "cancelled" : (stated ?? "pending"),
      labels: task.headings.flatMap(labelFor),
      line: task.line + 1,
      fileNames: unique([task.text, ...(prose[index] ?? [])].flatMap(fileNamesIn)),
      parent,
      after: [],
    };
  });
  const numbering = new Numbering(tasks, outline.tasks, skipped);
  for (const [index, task] of tasks.entries())
    numbering.follow(index, [...referencesIn(task.title, true), ...referencesBeneath(prose[index] ?? [])]);
  for (const line of bodies.get(undefined) ?? [])
    if (!code.has(line) && numbering.followStatement(withoutMarker(lines[line] ?? "")))
      outline.owners[line] = "used";
  reportLeftOut(blocks, lines, outline, skipped);
  return tasks;
}

function textsOf(
  task: Outlined,
  body: string,
  style: Style,
): Pick<PlannedTask, "title" | "description" | "plan"> {
  const split = style === "lines" ? { title: task.text, rest: "" } : splitTitle(task.text);
  const whole = split.title.trim();
  const { plan, rest } = planFrom(task);
  const texts = [whole.length > values.LIMITS.title ? whole : "", split.rest, body, rest.join("\n")];
  return {
    title: values.title.read(clip(whole, values.LIMITS.title)),
    description: within("its description", () => values.note.read(texts.filter(Boolean).join("\n\n"))),
    plan,
  };
}

/** A step stays only as the caption of what follows it. */
function descriptionOf(options: {
  own: readonly number[];
  lines: readonly string[];
  code: ReadonlySet<number>;
  steps: ReadonlyMap<number, string>;
}): string {
  const { own, lines, code, steps } = options;
  const filled = own.filter(
    (line) => code.has(line) || !/^\s*(-{3,}\s*|<!--.*-->\s*)?$/.test(lines[line] ?? ""),
  );
  const kept = filled.filter((line, index) => !steps.has(line) || !steps.has(filled[index + 1] ?? line));
  const margin = kept
    .filter((line) => lines[line]?.trim())
    .reduce(
      (least, line) => Math.min(least, steps.has(line) ? 0 : (lines[line]?.search(/\S/) ?? 0)),
      Number.POSITIVE_INFINITY,
    );
  const gap = (line: number, index: number): string =>
    index === 0 ? "" : kept[index - 1] === line - 1 ? "\n" : "\n\n";
  return kept
    .map((line, index) => gap(line, index) + (steps.get(line) ?? lines[line]?.slice(margin).trimEnd()))
    .join("");
}

function reportLeftOut(
  blocks: readonly Block[],
  lines: readonly string[],
  outline: Outline,
  skipped: SkipList,
): void {
  for (const { kind, start, end, children } of blocks) {
    const left = LEFT_OUT[kind];
    for (let line = start; line < (kind === "prose" ? end : start + 1); line++) {
      // An item's first line is counted as the item.
      const isOwnLine = kind !== "prose" || withoutMarker(lines[line] ?? "") === lines[line]?.trim();
      if (left && outline.owners[line] === undefined && lines[line]?.trim() && isOwnLine)
        skipped.add(...left, `line ${line + 1}`);
    }
    // A fence that closes in the wrong place hides what follows it.
    for (let line = start; kind === "code" && outline.style === "headings" && line < end; line++) {
      const heading = /^#{1,6} (.*)/.exec(lines[line] ?? "")?.[1];
      if (heading && isTaskHeading(heading, false))
        skipped.add("task heading", "it is inside a code block", `line ${line + 1}`);
    }
    if (kind === "list" || kind === "item") reportLeftOut(children, lines, outline, skipped);
  }
}
