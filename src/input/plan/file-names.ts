import { PATH_LIMITS } from "../paths";

/** Finds what may be a file's name in a plan's prose. Only the repository can tell which of them are. */

const WORD = /[^\s`"'<>|,;“”‘’]+/g;
const NAME = /^[\p{L}\p{N}_.*][\p{L}\p{N}_.*/@+$()[\]-]*$/u;
/** What a task only consults is not where it works. */
const CONSULTED = /\b(see|per|read|refer to|according to|as in|described in|based on):?\s+[`"'*[]*$/i;

export function fileNamesIn(line: string): string[] {
  if (!/\/|\.\w/.test(line)) return [];
  // A link's text and its target are two words.
  const text = line.replaceAll("](", "] (");
  return Array.from(text.matchAll(WORD)).flatMap(({ 0: word, index }) => {
    if (word.length > PATH_LIMITS.path || !/\/|\.\w/.test(word)) return [];
    const name = word
      .replace(/^(\*\*|__)(?![/\w]*__\.)(?!\/)(.*)\1[.:]?$/, "$2")
      .replace(/^[([]+|(:\d[\d:-]*|#[\w-]*)?[)\].:!?]*$/g, "")
      .replace(/^\.\//, "");
    const isName = NAME.test(name) && !/(^|\/)\.\.|\/\//.test(name) && /\/|\.\w/.test(name);
    return isName && !CONSULTED.test(text.slice(Math.max(0, index - 30), index)) ? name : [];
  });
}
