import { URL_PATTERN, withoutHalfUrl } from "../lib/clip";
import type { Style } from "./screen";

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what must not reach the terminal
const UNSAFE = /[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

let segmenter: Intl.Segmenter | undefined;

/** Text that is safe to print. Line breaks stay; other controls become visible stand-ins such as ␛. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (char, at: number) => {
    if (char === "\t") return "  ";
    if (char === "\r" && text[at + 1] === "\n") return "";
    return char < " " ? String.fromCharCode(0x2400 + char.charCodeAt(0)) : "\ufffd";
  });
}

export function oneLine(text: string): string {
  const safe = printable(text);
  if (!safe.includes("\n")) return safe;
  return safe
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean)
    .join(" ");
}

export function widthOf(text: string): number {
  return Bun.stringWidth(text);
}

export function pad(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - widthOf(text)));
}

export function graphemes(text: string): string[] {
  if (/^[ -~]*$/.test(text)) return text.split("");
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), (part) => part.segment);
}

/** Cuts plain text to `width` with an ellipsis. */
export function truncate(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  if (width < 1) return "";
  const [head = ""] = splitToWidth(text.slice(0, width * 16), width - 1);
  const kept = widthOf(head) < width ? head : "";
  return `${withoutHalfUrl(kept, text).trimEnd()}…`;
}

/** Makes text printable and wraps it at spaces. A word wider than a line is split, unless it is a URL. */
export function wrap(text: string, width: number): string[] {
  return printable(text)
    .trimEnd()
    .split("\n")
    .flatMap((line) => (widthOf(line) <= width ? line.trimEnd() : wrapLine(line, Math.max(2, width))));
}

/** Lines that follow `prefix` and then hang beneath its end. */
export function hang(prefix: string, lines: readonly string[]): string[] {
  const indent = " ".repeat(widthOf(prefix));
  return lines.map((line, row) => (row === 0 ? prefix + line : line && indent + line));
}

/** A list whose items hang beneath their markers. */
export function bullets(
  items: readonly string[],
  marker: string | ((index: number) => string),
  width: number,
): string[] {
  return items.flatMap((item, index) => {
    const lead = typeof marker === "string" ? marker : marker(index);
    return hang(lead, wrap(item, width - widthOf(lead)));
  });
}

/** A headed block, or nothing if it has no lines. */
export function section(heading: string, lines: readonly string[], style: Style): string[] {
  return lines.length > 0 ? ["", style.bold(heading), ...lines] : [];
}

/** Joins styled pieces into lines, breaking only between them. */
export function flow(pieces: readonly string[], separator: string, width: number): string[] {
  const lines: string[] = [];
  for (const piece of pieces) {
    const joined = `${lines.at(-1)}${separator}${piece}`;
    if (lines.length > 0 && widthOf(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(piece);
  }
  return lines;
}

export function splitToWidth(text: string, width: number): string[] {
  const pieces = [""];
  let used = 0;
  for (const grapheme of graphemes(text)) {
    const size = widthOf(grapheme);
    if (used > 0 && used + size > width) {
      pieces.push("");
      used = 0;
    }
    pieces[pieces.length - 1] += grapheme;
    used += size;
  }
  return pieces;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function wrapLine(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = "";
  for (const [, gap = "", word = ""] of text.trimEnd().matchAll(/( *)([^ ]+)/g)) {
    breakWord(word, width).forEach((piece, index) => {
      const joined = line + (index === 0 ? gap : "") + piece;
      const fits = widthOf(joined) <= width;
      if (!fits && line) lines.push(line);
      line = fits ? joined : piece;
    });
  }
  return [...lines, line];
}

function breakWord(word: string, width: number): string[] {
  if (widthOf(word) <= width) return [word];
  const urlStart = word.search(URL_PATTERN);
  if (urlStart < 0) return splitToWidth(word, width);
  return [...splitToWidth(word.slice(0, urlStart), width), word.slice(urlStart)];
}
