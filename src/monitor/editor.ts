import { graphemes, printable, widthOf } from "../output/text";
import type { Key } from "./keys";

/** A line being typed, split at the caret. */
export interface Editor {
  before: string;
  after: string;
}

export const EMPTY_EDITOR: Editor = { before: "", after: "" };
/** No user-perceived character is longer, so the ends of a huge paste can be examined alone. */
const REACH = 64;

export function edit(editor: Editor, key: Key): Editor {
  const { before, after } = editor;
  if (key.text !== undefined) return { before: before + key.text.replace(/\r\n?/g, "\n"), after };
  const previous = graphemes(before.slice(-REACH)).at(-1) ?? "";
  const next = graphemes(after.slice(0, REACH))[0] ?? "";
  const head = before.slice(0, before.length - previous.length);
  const tail = after.slice(next.length);
  switch (key.name) {
    case "left":
      return { before: head, after: previous + after };
    case "right":
      return { before: before + next, after: tail };
    case "home":
    case "ctrl-a":
      return { before: "", after: before + after };
    case "end":
    case "ctrl-e":
      return { before: before + after, after: "" };
    case "backspace":
      return { before: head, after };
    case "delete":
    case "ctrl-d":
      return { before, after: tail };
    case "ctrl-w":
      return { before: before.slice(0, before.trimEnd().lastIndexOf(" ") + 1), after };
    case "ctrl-u":
      return { before: "", after };
    case "ctrl-k":
      return { before, after: "" };
    default:
      return editor;
  }
}

/** The part of the line around the caret that fits `width`, and the caret's column in it. */
export function editorWindow(editor: Editor, width: number): { text: string; caret: number } {
  const show = (text: string): string[] => graphemes(printable(text).replaceAll("\n", "↵"));
  const left = fitting(show(editor.before.slice(-width * 8)).reverse(), width - 1)
    .reverse()
    .join("");
  const caret = widthOf(left);
  return { text: left + fitting(show(editor.after.slice(0, width * 8)), width - caret).join(""), caret };
}

function fitting(characters: string[], width: number): string[] {
  let used = 0;
  return characters.filter((character) => {
    used += widthOf(character);
    return used <= width;
  });
}
