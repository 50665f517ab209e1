import { invalid, within } from "../../errors";
import { clip } from "../../lib/clip";
import type { SkipList } from "../../lib/skip-list";
import type { Task } from "../../model";
import { planFrom, withoutMarker } from "../checklist";
import * as values from "../values";
import { type Block, readBlocks } from "./blocks";
import { Outline, type Outlined, type Style } from "./outline";
import { referencesIn } from "./references";
import { isTaskHeading, labelOf, nameOfItem, splitTitle, unbolded } from "./wording";

/** Reads a Markdown plan, or plain lines, as tasks. */

export interface PlannedTask extends Pick<Task, "title" | "description" | "labels" | "plan"> {
  status: "pending" | "done" | "cancelled";
  line: number;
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
  const tasks = outline.tasks.map((task): PlannedTask => {
    const body = descriptionOf(bodies.get(task) ?? [], lines, outline.stepLines);
    const parent = task.parent && (places.get(task.parent) ?? null);
    return {
      ...within(`Line ${task.line + 1}`, () => textsOf(task, body, outline.style)),
      labels: task.headings.flatMap(labelFor),
      line: task.line + 1,
      parent,
      after: [],
    };
  });
  const loose = (bodies.get(undefined) ?? []).map((line) => withoutMarker(lines[line] ?? ""));
  link(tasks, outline.tasks, loose, skipped);
  reportLeftOut(blocks, lines, outline, skipped);
  return tasks;
}

function textsOf(
  task: Outlined,
  body: string,
  style: Style,
): Pick<PlannedTask, "title" | "description" | "plan" | "status"> {
  const isStruck = style !== "lines" && /^~~[^~]+~~/.test(task.text);
  const split =
    style === "lines"
      ? { title: task.text, rest: "" }
      : splitTitle(isStruck ? task.text.replaceAll("~~", "") : task.text);
  const whole = split.title.trim();
  const { plan, rest } = planFrom(task);
  const texts = [whole.length > values.LIMITS.title ? whole : "", split.rest, body, rest.join("\n")];
  return {
    title: values.title.read(clip(whole, values.LIMITS.title)),
    description: within("its description", () => values.note.read(texts.filter(Boolean).join("\n\n"))),
    plan,
    status: task.done ? "done" : isStruck ? "cancelled" : "pending",
  };
}

/** A step stays only as the caption of what follows it. */
function descriptionOf(
  own: readonly number[],
  lines: readonly string[],
  steps: ReadonlyMap<number, string>,
): string {
  const filled = own.filter(
    (line) => lines[line]?.trim() && !/^\s*(-{3,}|<!--.*-->)\s*$/.test(lines[line] ?? ""),
  );
  const kept = filled.filter((line, index) => !steps.has(line) || !steps.has(filled[index + 1] ?? line));
  const margin = kept.reduce(
    (least, line) => Math.min(least, steps.has(line) ? 0 : (lines[line]?.search(/\S/) ?? 0)),
    Number.POSITIVE_INFINITY,
  );
  const gap = (line: number, index: number): string =>
    index === 0 ? "" : kept[index - 1] === line - 1 ? "\n" : "\n\n";
  return kept
    .map((line, index) => gap(line, index) + (steps.get(line) ?? lines[line]?.slice(margin).trimEnd()))
    .join("");
}

/** Numbering gives parents, and words such as "depends on T002" give prerequisites. */
function link(
  tasks: PlannedTask[],
  outlined: readonly Outlined[],
  looseLines: readonly string[],
  skipped: SkipList,
): void {
  const places = new Map<string, number[]>();
  const names: (string | undefined)[] = [];
  for (const [index, task] of tasks.entries()) {
    const number = outlined[index]?.number;
    const above = task.parent === null ? undefined : names[task.parent];
    const name =
      nameOfItem(task.title)?.name ??
      (number === undefined ? undefined : [above, number].filter((part) => part !== undefined).join("."));
    names.push(name);
    if (name === undefined) continue;
    task.parent ??= places.get(name.slice(0, Math.max(0, name.lastIndexOf("."))))?.at(-1) ?? null;
    if (places.get(name)?.push(index) === undefined) places.set(name, [index]);
  }
  const follow = (index: number, references: [string, string][]): void => {
    const task = tasks[index] as PlannedTask;
    // Numbers may start again in each section, so the nearest earlier one is meant.
    const placeOf = (name: string): number | undefined =>
      places.get(name)?.findLast((place) => place < index) ?? places.get(name)?.[0];
    for (const [first, last] of references) {
      const [from, to] = [placeOf(first), placeOf(last)];
      if (from === undefined || to === undefined)
        skipped.add(
          "prerequisite",
          "the file has no such task",
          `${from === undefined ? first : last} on line ${task.line}`,
        );
      else
        for (let place = Math.min(from, to); place <= Math.max(from, to); place++)
          if (place !== index) task.after.push(place);
    }
  };
  for (const [index, { title, description }] of tasks.entries()) {
    follow(index, referencesIn(title, true));
    if (description) follow(index, referencesIn(description.replace(/^\s*(```|~~~).*?^\s*\1/gms, ""), false));
  }
  // A section of its own may say "T014 depends on T012".
  for (const line of looseLines.map(unbolded)) {
    const named = nameOfItem(line);
    const [only, another] = places.get(named?.name ?? "") ?? [];
    if (named && only !== undefined && another === undefined)
      follow(only, referencesIn(named.rest.split(/;|\. /)[0] ?? "", false));
  }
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
