/** Finds what may be a file's name in a plan's prose. Only the repository can tell which of them are. */

import { looksLikeFile } from "../../lib/path-overlap";
import { PATH_LIMITS } from "../paths";

/** A code span is one word, so that the arguments of a command are not taken for files. */
const WORD = /`([^`]+)`|[^\s`"'<>|,;“”‘’]+/g;
const NAME = /^[\p{L}\p{N}_.*][\p{L}\p{N}_.*/@+$()[\] -]*$/u;
/** What a task only consults, runs or avoids is not where it works. These reach to the end of their clause. */
const ELSEWHERE =
  /\b(see|per|read|run|references?|refer to|follow|according to|as in|described in|based on|(not|n't|never) \w+)(\b|:)((?![.;)]\s|\b(and|then|but) [a-z]+\s).){0,60}$/i;

export function fileNamesIn(line: string): string[] {
  if (!/\/|\.\w|file\b/.test(line)) return [];
  // A link's text and its target are two words.
  const text = line.replaceAll("](", "] (");
  return Array.from(text.matchAll(WORD)).flatMap(({ 0: word, 1: code, index }) => {
    if (word.length > PATH_LIMITS.path) return [];
    const name = (code ?? word.replace(/^\*\*(?!\/)(.*)\*\*[.:]?$/, "$1").replace(/^[([]+|[)\].:!?]+$/g, ""))
      .replace(/(:\d[\d:,-]*|::.*|#[\w-]*)$/, "")
      .replace(/^\.\//, "");
    const isName =
      (name.includes("/") || looksLikeFile(name)) && NAME.test(name) && !/(^|\/)\.\.($|\/)|\/\//.test(name);
    return isName && !ELSEWHERE.test(text.slice(Math.max(0, index - 80), index)) ? name : [];
  });
}
