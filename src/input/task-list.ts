import { invalid, within } from "../errors";
import { title } from "./values";

export interface ListedTask {
  title: string;
  done: boolean;
}

const MAX_TASKS = 250_000;
const ITEM = /^(?:[-*+•]|\d{1,9}[.)])(?:\s+|$)/;
const BOX = /^\[([ xX]?)\](?:\s+|$)/;
const HEADING = /^#{1,6}(\s|$)/;
const UNDERLINE = /^(=+|-{2,})$/;
const RULE = /^(([-*_])(\s*\2){2,}|\|[\s:|-]+)$/;
const FENCE = /^(`{3,}(?=[^`]*$)|~{3,})/;

/** One task for each line or Markdown list item. Markup that holds no work is passed over. */
export function parseTaskList(source: string): ListedTask[] {
  const text = source.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const lines = text.split("\n");
  const entries: (ListedTask & { line: number })[] = [];
  let opened: { line: number; closer: string } | null = null;
  let item: ListedTask | null = null;

  for (let index = frontMatterLength(lines); index < lines.length; index++) {
    const raw = lines[index] ?? "";
    const line = raw.trim();
    const previousItem: ListedTask | null = item;
    item = null;
    if (opened) {
      if (opened.closer === "-->" ? line.includes("-->") : line.startsWith(opened.closer)) opened = null;
      continue;
    }
    const closer =
      FENCE.exec(line)?.[0] ?? (line.startsWith("<!--") && !line.includes("-->") ? "-->" : undefined);
    if (closer) opened = { line: index + 1, closer };
    if (
      closer ||
      !line ||
      HEADING.test(line) ||
      UNDERLINE.test(line) ||
      RULE.test(line) ||
      /^<!--.*-->$/.test(line)
    )
      continue;

    const unmarked = line.replace(ITEM, "");
    const box = BOX.exec(unmarked);
    const isItem = unmarked !== line || box !== null;
    if (!isItem && previousItem && /^\s/.test(raw)) {
      previousItem.title += ` ${line}`;
      item = previousItem;
    } else if (isItem || !UNDERLINE.test(lines[index + 1]?.trim() ?? "")) {
      const entry = {
        title: unmarked.replace(BOX, ""),
        done: box?.[1]?.toLowerCase() === "x",
        line: index + 1,
      };
      if (entry.title) entries.push(entry);
      if (entry.title && isItem) item = entry;
    }
    if (entries.length > MAX_TASKS)
      throw invalid(`The list is over the limit of ${MAX_TASKS.toLocaleString("en")} tasks.`, "Split it.");
  }
  if (opened)
    throw invalid(
      `Line ${opened.line} opens a block that no ${opened.closer} closes.`,
      "Close it or remove it.",
    );
  if (entries.length === 0) throw invalid("The list has no tasks.", "Write one task on each line.");
  return entries.map((entry) => ({
    title: within(`Line ${entry.line}`, () => title.read(entry.title)),
    done: entry.done,
  }));
}

function frontMatterLength(lines: readonly string[]): number {
  if (lines[0]?.trim() !== "---" || !/^[\w-]+:(\s|$)/.test(lines[1] ?? "")) return 0;
  return lines.findIndex((line, index) => index > 0 && line.trim() === "---") + 1;
}
