/** Finds which tasks a plan says must come first. */

import { withoutMarker } from "../checklist";
import { NAME, plainName } from "./wording";

const UNTIL = String.raw`\s*(?:-|–|—|through|to|\.\.)\s*`;
const ONE = `${NAME}(?:${UNTIL}${NAME})?`;
const LIST = String.raw`${ONE}(?:\s*(?:,\s*and|,|and|&|\+)\s*${ONE}){0,200}`;
const STATED = "depends? (?:up)?on|depend(?:s|ency|encies)|deps?|blocked[ -]by|prerequisites?";
const pattern = (verbs: string): RegExp =>
  new RegExp(
    String.raw`(?<![a-z])(?<!(?:not|n['’]t|no longer|never) )(?:${verbs})[\s:*_[]+(${LIST})(?![\w-])(\s*(?:[)\];_*(]|[.,](?:\s|$)|$))?`,
    "gim",
  );
/** "After" is too common a word to be trusted outside a title. */
const IN_TITLE = pattern(`${STATED}|after|requires|needs`);
const IN_TEXT = pattern(STATED);
const LEAD = new RegExp(`^[#*_ ]{0,9}(?:${STATED})[:*_]*$`, "i");
const RANGE = new RegExp(`(${NAME})(?:${UNTIL}(${NAME}))?`, "gi");

/** Each is the first and last name of a range, or one name twice. */
export function referencesIn(text: string, isTitle: boolean): [string, string][] {
  return [...text.matchAll(isTitle ? IN_TITLE : IN_TEXT)].flatMap(([, list = "", ending]) => {
    // "after 3 seconds" names no task, whereas "after T003 lands" does.
    if (ending === undefined && !/^(t|step)/i.test(list)) return [];
    return Array.from(list.matchAll(RANGE), ([, from = "", to = from]): [string, string] => [
      plainName(from),
      plainName(to),
    ]);
  });
}

/** In the lines beneath a task, where they may also be a list under words such as "Blocked by". */
export function referencesBeneath(lines: readonly string[]): [string, string][] {
  let isListed = false;
  const stated = lines.map((line) => {
    const words = withoutMarker(line);
    if (isListed && words !== line.trim()) return `depends on ${words}`;
    if (words) isListed = LEAD.test(words);
    return line;
  });
  return referencesIn(stated.join("\n"), false);
}

/** The title without them, for telling whether a task is the same one. */
export function withoutReferences(title: string): string {
  return title.replace(IN_TITLE, " ");
}
