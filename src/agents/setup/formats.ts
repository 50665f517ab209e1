/** Edits a settings file's text, and leaves the rest of it, comments included, as it is. */

import { parse as parseToml, patch, TomlFormat } from "@decimalturn/toml-patch";
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parse as parseJsonc,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";

export type KeyPath = (string | number)[];

export interface Format {
  /** Throws if the text is not valid. */
  parse(text: string): unknown;
  /** Adds a key, or an item at the end of a list. Tables and lists on the way are made. */
  add(text: string, path: KeyPath, value: unknown): string;
  remove(text: string, path: KeyPath): string;
}

export function valueAt(root: unknown, path: KeyPath): unknown {
  return path.reduce(
    (value, key) => (value as Record<string | number, unknown> | null | undefined)?.[key],
    root,
  );
}

/**
 * With comments and trailing commas, which Gemini CLI's settings may have. The library's `modify` is not used,
 * because it moves the comment beside the last key, and deletes those beside a key that it removes.
 */
export const JSON_FORMAT: Format = {
  parse(text): unknown {
    const errors: ParseError[] = [];
    const value: unknown = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (!first) return value === undefined ? {} : value;
    throw new Error(
      `line ${text.slice(0, first.offset).split("\n").length} is not valid JSON (${printParseErrorCode(first.error)})`,
    );
  },
  add(original, path, value): string {
    const text = parseTree(original) ? original : `${original.trim() ? `${original.trimEnd()}\n` : ""}{}\n`;
    const root = parseTree(text) as Node;
    const depth = path.findIndex((_, index) => !findNodeAtLocation(root, path.slice(0, index + 1)));
    const holder = findNodeAtLocation(root, path.slice(0, depth)) as Node;
    const [key, ...inner] = path.slice(depth);
    if (holder.type !== (typeof key === "string" ? "object" : "array"))
      throw new Error(
        `${path.slice(0, depth).join(".")} is not ${typeof key === "string" ? "an object" : "a list"}`,
      );
    const nested = inner.reduceRight(
      (held, step) => (typeof step === "string" ? { [step]: held } : [held]),
      value,
    );
    return appendTo({
      text,
      holder,
      depth,
      label: typeof key === "string" ? `${JSON.stringify(key)}: ` : "",
      value: nested,
    });
  },
  remove(text, path): string {
    const found = findNodeAtLocation(parseTree(text) as Node, path) as Node;
    const node = found.parent?.type === "property" ? found.parent : found;
    const siblings = node.parent?.children ?? [];
    const previous = siblings[siblings.indexOf(node) - 1];
    const end = node.offset + node.length;
    const comma = commaAfter(text, end) ?? (previous && commaAfter(text, previous.offset + previous.length));
    const before = text.slice(0, node.offset);
    // A line comment must keep the line break that ends it.
    const start = /^[ \t,]*\r?\n/.test(text.slice(end)) ? before.trimEnd().length : node.offset;
    const cuts = [{ offset: start, length: end - start, content: "" }];
    if (comma !== undefined) cuts.push({ offset: comma, length: 1, content: "" });
    return applyEdits(text, cuts);
  },
};

export const TOML_FORMAT: Format = {
  parse(text): unknown {
    try {
      return parseToml(text);
    } catch {
      // The parser's own message quotes the text, which may be a token.
      throw new Error("it is not valid TOML");
    }
  },
  add: (text, path, value) => patched(text, path, (holder, key) => Object.assign(holder, { [key]: value })),
  remove: (text, path) =>
    patched(text, path, (holder, key) =>
      Array.isArray(holder) ? holder.splice(Number(key), 1) : delete holder[key],
    ),
};

type Holder = Record<string | number, unknown>;

function patched(
  text: string,
  path: KeyPath,
  change: (holder: Holder, key: string | number) => void,
): string {
  const root: Holder = parseToml(text);
  let holder = root;
  for (const [depth, key] of path.slice(0, -1).entries()) {
    holder[key] ??= typeof path[depth + 1] === "number" ? [] : {};
    holder = holder[key] as Holder;
  }
  change(holder, path.at(-1) as string | number);
  const format = Object.assign(TomlFormat.autoDetectFormat(text || "\n"), { inlineTableStart: 2 });
  const edited = patch(text, root, format);
  if (Bun.deepEquals(parseToml(edited), root)) return edited;
  throw new Error("its layout cannot be edited safely");
}

/** In the holder's own style: on one line or on several, and with or without a trailing comma. */
function appendTo(options: {
  text: string;
  holder: Node;
  depth: number;
  label: string;
  value: unknown;
}): string {
  const { text, holder, depth, label, value } = options;
  const last = holder.children?.at(-1);
  const closing = holder.offset + holder.length - 1;
  const end = text.slice(0, closing).trimEnd().length;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const lineAt = (level: number): string => (text.includes("\r\n") ? "\r\n" : "\n") + indent.repeat(level);
  const closesOnOwnLine = text.slice(end, closing).includes("\n");
  const item =
    last && !closesOnOwnLine
      ? label + JSON.stringify(value)
      : `\n${label}${JSON.stringify(value, null, indent)}`.replaceAll("\n", lineAt(depth + 1));
  const rest = (last || closesOnOwnLine ? "" : lineAt(depth)) + text.slice(end);
  const lastEnd = last ? last.offset + last.length : end;
  if (last && commaAfter(text, lastEnd) !== undefined) return `${text.slice(0, end)}${item},${rest}`;
  return text.slice(0, lastEnd) + (last ? "," : "") + text.slice(lastEnd, end) + item + rest;
}

function commaAfter(text: string, offset: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}
