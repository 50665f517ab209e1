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
  const edits: [keys: string[], before: string, after: string][] = [
    [["left"], head, previous + after],
    [["right"], before + next, tail],
    [["home", "ctrl-a"], "", before + after],
    [["end", "ctrl-e"], before + after, ""],
    [["backspace"], head, after],
    [["delete", "ctrl-d"], before, tail],
    [["ctrl-w"], before.slice(0, before.trimEnd().lastIndexOf(" ") + 1), after],
    [["ctrl-u"], "", after],
    [["ctrl-k"], before, ""],
  ];
  const edited = edits.find(([keys]) => keys.includes(key.name));
  return edited ? { before: edited[1], after: edited[2] } : editor;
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
