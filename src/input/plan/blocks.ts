/** A Markdown file as a tree of blocks, each of which knows its lines. */

import MarkdownIt from "markdown-it";
import { invalid } from "../../errors";

export interface Block {
  kind: "heading" | "list" | "item" | "prose" | "code" | "table" | "comment";
  /** Its lines, from 0, without `end`. */
  start: number;
  end: number;
  /** A heading's or a paragraph's. */
  text: string;
  /** A heading's level, or the number of an item in an ordered list. */
  number?: number;
  children: Block[];
}

const KINDS: Record<string, Block["kind"]> = {
  heading_open: "heading",
  bullet_list_open: "list",
  ordered_list_open: "list",
  list_item_open: "item",
  fence: "code",
  table_open: "table",
  hr: "comment",
};
/** People also start an item with a bullet character, or with the box itself. */
const LOOSE_ITEM = /^([ \t]*)(?:•[ \t]*|(?=\[[ xX]?\][ \t]|[☐☑☒]))/gm;

// Indentation makes no code here, since people indent whole lists. Nothing inside a line needs parsing.
const UNUSED_RULES = ["code", "reference", "inline", "linkify", "replacements", "smartquotes", "text_join"];

export function readBlocks(source: string): { lines: string[]; blocks: Block[] } {
  // Text copied from a terminal or a web page has marks that would hide its structure.
  const text = Bun.stripANSI(source)
    .replace(/^\ufeff/, "")
    .replaceAll("\u00a0", " ")
    .replace(/\r\n?/g, "\n");
  const lines = text.split("\n");
  lines.fill("", 0, frontMatterLength(lines));
  const root: Block = { kind: "list", start: 0, end: lines.length, text: "", children: [] };
  const open = [root];
  const parser = new MarkdownIt({ html: true }).disable(UNUSED_RULES);
  for (const token of parser.parse(lines.join("\n").replace(LOOSE_ITEM, "$1- "), {})) {
    const holder = open.at(-1) ?? root;
    if (token.nesting === -1) open.pop();
    else if (token.type === "inline") holder.text = token.content;
    else {
      const [start = holder.start, end = holder.end] = token.map ?? [];
      const isComment = token.type === "html_block" && token.content.trimStart().startsWith("<!--");
      const block: Block = {
        kind: isComment ? "comment" : (KINDS[token.type] ?? "prose"),
        start,
        end,
        text: "",
        children: [],
      };
      // Several lines above a rule are a heading only by accident.
      if (block.kind === "heading" && end - start > 2) Object.assign(block, { kind: "prose", end: end - 1 });
      if (block.kind === "heading") block.number = Number(token.tag.slice(1));
      // Markdown counts on from the first item, whatever the others say; but one that says more means it.
      if (block.kind === "item" && token.info)
        block.number = Math.max(Number(token.info), (holder.children.at(-1)?.number ?? -1) + 1);
      if (holder === root)
        refuseIfUnclosed(block, lines, isComment ? "-->" : token.type === "fence" ? token.markup : "");
      holder.children.push(block);
      if (token.nesting === 1) open.push(block);
    }
  }
  return { lines, blocks: root.children };
}

export function codeLines(blocks: readonly Block[], found = new Set<number>()): Set<number> {
  for (const { kind, start, end, children } of blocks) {
    for (let line = start; kind === "code" && line < end; line++) found.add(line);
    codeLines(children, found);
  }
  return found;
}

/** It would swallow every task after it. */
function refuseIfUnclosed({ kind, start, end }: Block, lines: readonly string[], closer: string): void {
  const rest = lines.slice(kind === "code" ? start + 1 : start, closer ? end : 0);
  const last = rest.findLast((line) => line.trim()) ?? closer;
  if (!closer || (kind === "code" ? last.trim().startsWith(closer) : last.includes(closer))) return;
  throw invalid(`Line ${start + 1} opens a block that no ${closer} closes.`, "Close it or remove it.");
}

function frontMatterLength(lines: readonly string[]): number {
  if (lines[0]?.trim() !== "---" || !/^[\w-]+:(\s|$)/.test(lines[1] ?? "")) return 0;
  return lines.findIndex((line, index) => index > 0 && line.trim() === "---") + 1;
}
