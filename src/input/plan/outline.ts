/** Decides, from a plan's structure, which of its parts are tasks and which lines belong to each. */

import { quote } from "../../errors";
import type { SkipList } from "../../lib/skip-list";
import { type Checked, checklistOf, readBox, withoutMarker } from "../checklist";
import type { Block } from "./blocks";
import {
  criteriaLead,
  headingState,
  isBackground,
  isFinishedSection,
  isNotWork,
  isTaskHeading,
  unbolded,
} from "./wording";

export interface Outlined {
  line: number;
  /** Its own words, without marker or box. */
  text: string;
  done: boolean;
  /** Its place in an ordered list. */
  number?: number;
  parent: Outlined | null;
  headings: readonly string[];
  steps: Checked[];
  acceptance: Checked[];
}

/** For each line: the task whose description it is, that it has been used otherwise, or nothing yet. */
export type Owners = (Outlined | "used" | undefined)[];

export type Style = "headings" | "boxes" | "items" | "lines";

interface Placed {
  block: Block;
  /** From the outermost in, less the file's title. */
  headings: readonly Block[];
}

/** A line shorter than this was ended on purpose. */
const SHORTEST_WRAP = 60;

export class Outline {
  readonly tasks: Outlined[] = [];
  readonly owners: Owners;
  readonly style: Style;
  /** The first lines of the steps, which stay in the description where something follows them. */
  readonly stepLines = new Map<number, string>();

  constructor(
    private readonly lines: readonly string[],
    blocks: readonly Block[],
    private readonly skipped: SkipList,
  ) {
    this.owners = new Array(lines.length);
    const all = withHeadings(blocks);
    const isTask = (heading: Block): boolean => isTaskHeading(heading.text, false);
    const work = this.#without(all, isNotWork, isTask, "it is not work to do");
    const hasBox = (placed: readonly Placed[]): boolean => placed.some(({ block }) => this.#holdsBox(block));
    const boxed = hasBox(work);
    if (work.some(({ block }) => block.kind === "heading" && isTaskHeading(block.text, !boxed))) {
      this.style = "headings";
      this.#readHeadings(work, !boxed);
      return;
    }
    const isAside = (text: string): boolean => criteriaLead(text) === "" || (!boxed && isBackground(text));
    const hasWork = (placed: readonly Placed[]): boolean =>
      boxed ? hasBox(placed) : placed.some(({ block }) => block.kind === "list" || block.kind === "prose");
    const isOwnPart = ({ headings }: Placed): boolean => !headings.some(({ text }) => isAside(text));
    const main = hasWork(work.filter(isOwnPart))
      ? this.#without(work, isAside, isTask, "it describes the work, and lists no tasks", true)
      : work;
    this.style = boxed ? "boxes" : main.some(({ block }) => block.kind === "list") ? "items" : "lines";
    this.#readSections(main);
  }

  /** Drops the sections, and the lists after a line, whose words pass the test. Inside a task's heading all is kept. */
  #without(
    all: readonly Placed[],
    test: (text: string) => boolean,
    isTask: (heading: Block) => boolean,
    why: string,
    onlySections = false,
  ): Placed[] {
    return all.filter(({ block, headings }, index) => {
      const dropped = headings.find((heading) => isTask(heading) || test(heading.text));
      if (dropped && isTask(dropped)) return true;
      const previous = all[index - 1]?.block;
      const lead =
        !onlySections && block.kind === "list" && previous?.kind === "prose" && test(previous.text);
      if (!dropped && !lead) return true;
      if (block === dropped || (lead && !dropped))
        this.skipped.add("section", why, quote(unbolded((dropped ?? previous)?.text ?? "")));
      for (const item of itemsOf(block))
        this.skipped.add("list item", "it is in a section that was skipped", `line ${item.start + 1}`);
      this.#use(block);
      return false;
    });
  }

  #readHeadings(work: readonly Placed[], orSteps: boolean): void {
    const tasks = new Map<Block, Outlined>();
    const bodies = new Map<Outlined, Block[]>();
    for (const { block, headings } of work) {
      const holder = headings.findLast((heading) => tasks.has(heading));
      const owner = holder && tasks.get(holder);
      if (block.kind === "heading" && isTaskHeading(block.text, orSteps && !owner)) {
        const sections = headings.filter((heading) => heading !== block && !tasks.has(heading));
        const task = this.#add({
          line: block.start,
          ...headingState(block.text),
          parent: owner ?? null,
          headings: sections.map(({ text }) => text),
        });
        tasks.set(block, task);
        bodies.set(task, []);
        this.#use(block);
      } else if (owner) {
        this.owners.fill(owner, block.start, block.end);
        bodies.get(owner)?.push(block);
      }
    }
    for (const [task, body] of bodies) {
      this.#readBody(body, task);
      task.done ||= task.steps.length > 0 && task.steps.every(({ done }) => done);
    }
  }

  #readSections(main: readonly Placed[]): void {
    let last: Outlined | undefined;
    for (const [index, { block, headings: above }] of main.entries()) {
      const headings = above.map(({ text }) => text);
      const isDone = headings.some(isFinishedSection);
      const previous = main[index - 1]?.block;
      const isCriteria = previous?.kind === "prose" && criteriaLead(previous.text) === "";
      if (block.kind === "list" && last && isCriteria) {
        this.#readBody([previous, block], last);
      } else if (block.kind === "list") {
        const before = this.tasks.length;
        for (const item of block.children) this.#readItem(item, null, headings, isDone);
        last = this.tasks.slice(before).findLast(({ parent }) => parent === null);
      } else if (block.kind === "prose" && this.style === "lines") {
        for (let line = block.start; line < block.end; line++) {
          const text = this.lines[line]?.trim();
          if (text) this.#add({ line, text, done: isDone, parent: null, headings });
        }
        this.#use(block);
      } else if (block.kind === "code" && last && previous?.kind === "list") {
        this.owners.fill(last, block.start, block.end);
      } else if (criteriaLead(block.text) !== "" || block.kind === "heading") {
        last = undefined;
      }
    }
  }

  #readItem(item: Block, parent: Outlined | null, headings: readonly string[], isDone = false): void {
    const { text, end } = this.#wordsOf(item);
    const box = readBox(text);
    const own = this.style === "boxes" ? box : parent ? null : headingState(text);
    if (!own?.text) {
      if (parent) this.#readBody(item.children, parent);
      else for (const inner of item.children.flatMap(itemsOf)) this.#readItem(inner, null, headings);
      return;
    }
    const task = this.#add({
      line: item.start,
      text: box || own.done ? own.text : text,
      done: own.done || (!box && isDone),
      number: item.number,
      parent,
      headings,
    });
    this.owners.fill(task, item.start, item.end).fill("used", item.start, end);
    // A line that is not indented only happens to follow the item.
    for (let line = end; line < item.end; line++)
      if (this.#indentOf(line) <= this.#indentOf(item.start)) this.owners[line] = undefined;
    this.#readBody(item.children.slice(1), task, item.children[0]);
  }

  /** Takes the criteria, and the steps or children, out of what stands under a task. */
  #readBody(blocks: readonly Block[], task: Outlined, opening?: Block): void {
    for (const [index, block] of blocks.entries()) {
      if (block.kind !== "list") continue;
      const lead = blocks[index - 1] ?? opening;
      const leadLine = lead?.kind === "heading" ? lead.start : (lead?.end ?? 0) - 1;
      const isCriteria =
        lead && this.owners[leadLine] !== "used" && criteriaLead(this.lines[leadLine] ?? "") === "";
      if (isCriteria) this.#takeCriteria(block.children, task, leadLine);
      else for (const item of block.children) this.#readPart(item, task);
    }
  }

  #readPart(item: Block, task: Outlined): void {
    const { text, end } = this.#wordsOf(item);
    const [box, criterion] = [readBox(text), criteriaLead(text)];
    if (criterion !== null) {
      if (criterion) task.acceptance.push({ text: criterion, done: false });
      this.owners.fill("used", item.start, end);
      this.#takeCriteria(item.children.flatMap(itemsOf), task, item.start);
    } else if (this.style !== "headings") {
      this.#readItem(item, task, task.headings);
    } else {
      if (box?.text) {
        task.steps.push({ ...box, text: unbolded(box.text) });
        this.stepLines.set(item.start, unbolded(box.text));
        this.owners.fill("used", item.start + 1, end);
      }
      this.#readBody(item.children.slice(1), task, item.children[0]);
    }
  }

  #takeCriteria(items: readonly Block[], task: Outlined, leadLine: number): void {
    this.owners[leadLine] = "used";
    for (const item of items) {
      for (const criterion of checklistOf(this.lines.slice(item.start, item.end).join("\n")))
        task.acceptance.push({ ...criterion, text: unbolded(criterion.text) });
      this.#use(item);
    }
  }

  /** An item's first line, and the indented ones into which that wraps. One such as "File: a.ts" begins its description. */
  #wordsOf(item: Block): { text: string; end: number } {
    let text = withoutMarker(this.lines[item.start] ?? "");
    let end = item.start + 1;
    for (const last = item.children[0]?.kind === "prose" ? item.children[0].end : end; end < last; end++) {
      const next = this.lines[end]?.trim() ?? "";
      const isNewSentence = /^\p{Lu}/u.test(next) && (this.lines[end - 1] ?? "").length < SHORTEST_WRAP;
      const isField = /^(?:[*_]|\p{Lu}[\w ]{0,30}:(?:\s|$))/u.test(next);
      if (isNewSentence || isField || this.#indentOf(end) <= this.#indentOf(item.start)) break;
      text += ` ${next}`;
    }
    return { text, end };
  }

  #holdsBox(block: Block): boolean {
    return itemsOf(block).some((item) => {
      const text = withoutMarker(this.lines[item.start] ?? "");
      const inner = item.children.filter(
        (child, index) =>
          criteriaLead(item.children[index - 1]?.text.split("\n").at(-1) ?? "") === null ||
          child.kind !== "list",
      );
      return readBox(text)?.text || inner.some((child) => this.#holdsBox(child));
    });
  }

  /** A blank line counts as indented. */
  #indentOf(line: number): number {
    const indent = (this.lines[line] ?? "").search(/\S/);
    return indent < 0 ? Number.POSITIVE_INFINITY : indent;
  }

  #add(task: Omit<Outlined, "steps" | "acceptance">): Outlined {
    const added = { ...task, steps: [], acceptance: [] };
    this.tasks.push(added);
    return added;
  }

  #use({ start, end }: Block): void {
    this.owners.fill("used", start, end);
  }
}

function itemsOf(block: Block): Block[] {
  return block.kind === "list" ? block.children : [];
}

function withHeadings(blocks: readonly Block[]): Placed[] {
  const tops = blocks.filter(({ kind, number }) => kind === "heading" && number === 1);
  const [first] = tops;
  const isTitle = (block: Block): boolean =>
    block === first &&
    tops.length === 1 &&
    !isTaskHeading(block.text, false) &&
    block === blocks.find(({ kind }) => kind === "heading");
  let headings: readonly Block[] = [];
  return blocks.map((block) => {
    if (block.kind === "heading" && !isTitle(block))
      headings = [...headings.filter(({ number = 0 }) => number < (block.number ?? 0)), block];
    return { block, headings };
  });
}
