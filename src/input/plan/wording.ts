/** What the words in a plan's headings and items mean. */

import { clip } from "../../lib/clip";
import { type Checked, readBox } from "../checklist";
import { LIMITS } from "../values";

const NUMBER = String.raw`\d{1,6}(?:\.\d{1,6})*[a-z]?`;
/** Such as T001, TASK-12, 1.2 or "Task A3". */
export const NAME = String.raw`(?:(?:sub-?)?(?:task|step|item)s?[\s-]*#?|#)?(?:[a-z]{1,6}-?)?${NUMBER}`;
const NAMED = new RegExp(String.raw`^[[(]?(${NAME})([\]):.]*)(?:\s|$)`, "i");
const TASK_HEADING = new RegExp(
  String.raw`^\[?(?:(?:sub-?)?task[\s-]*#?(?:[a-z]{1,3}-?)?${NUMBER}|t-?\d{1,6}(?:\.\d{1,6})*)\]?(?:\s*[-:.)–—(]|\s|$)`,
  "i",
);
const STEP_HEADING = new RegExp(String.raw`^step\s*${NUMBER}\s*[-:.)–—]`, "i");

const NOT_WORK =
  /^(out[ -]of[ -]scope|not in scope|non[ -]?goals?|won['’]?t (do|fix)|(what we(['’]re| are) )?not doing|how to read (this|the plan))\b|^((status|task|progress) )?((legend|key|notation)\s*(:|$)|format\s*:)|^task format$/i;
const BACKGROUND =
  /^(notes?|overview|summary|background|context|references?|links|resources|goals?|objectives?|risks?|assumptions|constraints|(open )?questions|decisions|dependencies|prerequisites|tech(nology)? stack|architecture|files|file structure|table of contents|contents|glossary)\s*:?$/i;
const CRITERIA =
  /^(acceptance( criteria| tests?)?|success criteria|definition of done|done when|ac|dod)\s*(?::\s*(.*))?$/is;
const STATED_STATUSES = [
  [/^(done|completed?|finished)\b/i, "done"],
  [/^(cancell?ed|dropped)\b/i, "cancelled"],
  [/^(blocked|deferred|on hold)(?! by (t|#|\d))\b/i, "blocked"],
] as const;
const DONE_MARK =
  /^[✅✔✓]\ufe0f?\s*|\s*(?:[✅✔✓]\ufe0f?(?:\s*\(?(?:done|completed?)\)?)?|[([](?:done|completed?)[)\]]|[-–—]\s(?:done|completed?))$/iu;

/** Without bold marks, outside code and globs. All other marks stay as they were typed. */
export function unbolded(text: string): string {
  return text.includes("**")
    ? text.replace(/(`[^`]*`)|(?<![\w/])\*\*(?=[^\s/])((?:`[^`]*`|[^*`]|\*(?!\*))+?)(?<![\s/])\*\*/g, "$1$2")
    : text;
}

/** The task's own number, where its text starts with one. "3 retries" and "S3 uploads" do not. */
export function nameOfItem(text: string): { name: string; rest: string } | null {
  const [whole, name = "", punctuation] = NAMED.exec(text) ?? [];
  const isName = punctuation || /^(t-?\d\d|task|step)|^[a-z]+-\d|\d\.\d/i.test(name);
  return whole && isName ? { name: plainName(name), rest: text.slice(whole.length) } : null;
}

/** The same for "T007", "t7", "Task 7" and "#7". */
export function plainName(name: string): string {
  return name
    .toLowerCase()
    .replace(/^(?:(?:sub-?)?(?:task|step|item)s?[\s-]*#?|#|t-?(?=\d))/, "")
    .replace(/-|(?<!\d)0+(?=\d)/g, "");
}

export function isTaskHeading(heading: string, orStep: boolean): boolean {
  const text = headingState(heading).text.replace(/^~~/, "");
  return TASK_HEADING.test(text) || (orStep && STEP_HEADING.test(text));
}

/** For a heading or an item with no box: "✅" or "(done)" at either end. */
export function headingState(heading: string): Checked {
  const plain = unbolded(heading).trim();
  const text = plain.length < 1000 ? plain.replace(DONE_MARK, "") : plain;
  return readBox(text) ?? { text, done: text !== plain };
}

export function isNotWork(heading: string): boolean {
  return NOT_WORK.test(bare(heading));
}

/** A list of these is not a list of tasks, unless its items have boxes. */
export function isBackground(heading: string): boolean {
  return BACKGROUND.test(bare(heading));
}

/** "~~Old~~" and "T4 ~~Old~~ (dropped)" are. In "~~Redis~~ Use Postgres" only a word is. */
export function isStruck(text: string): boolean {
  return /^~~[^~]+~~\s*($|[-–—(:])/.test(nameOfItem(text)?.rest.trim() ?? text);
}

/** What a line such as "Status: done" says, where that is not open work. */
export function statedStatus(line: string): "done" | "cancelled" | "blocked" | undefined {
  const word = /^status:[^\p{L}]*(.*)/iu.exec(unbolded(line.slice(0, 200)))?.[1] ?? "";
  return STATED_STATUSES.find(([pattern]) => pattern.test(word))?.[1];
}

export function isFinishedSection(heading: string): boolean {
  return /^(done|completed?|finished|shipped)( (tasks|items|work))?:?$/i.test(bare(heading));
}

/** For the words that introduce an acceptance list: what follows on their own line, if anything. Otherwise null. */
export function criteriaLead(text: string): string | null {
  const lead = CRITERIA.exec(
    unbolded(text)
      .replace(/^[_*#\s]+|_+(?=:?$)/g, "")
      .trim(),
  );
  return lead ? (lead[3] ?? "") : null;
}

/** Null for one that says nothing about its tasks. */
export function labelOf(heading: string): string | null {
  const text = unbolded(heading.slice(0, 1000))
    .replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(/\([^)]*\)|\p{Extended_Pictographic}|\ufe0f|`/gu, "")
    .replace(/[,\s]+/g, " ")
    .replace(/^ ?\d+[.)] |[: ]+$/g, "")
    .trim();
  const isGeneric = /^((implementation )?(tasks?|plan|steps)( list)?|to[ -]?dos?|checklist)?$/i.test(text);
  return isGeneric || isBackground(text) ? null : clip(text, LIMITS.label);
}

/** In "**Move the store** Replace the map…" the bold words are the title. In "**Fix** the map" they are not. */
export function splitTitle(text: string): { title: string; rest: string } {
  const [, title = "", rest = ""] =
    /^\*\*([^*]+ [^*]*[^*:])\*\*\s+(?:[-–—]\s+|(?=\p{Lu}))(.+)$/su.exec(text) ?? [];
  const isOnlyName = nameOfItem(title)?.rest.trim() === "";
  return title && !isOnlyName ? { title, rest } : { title: unbolded(text), rest: "" };
}

/** A heading without its number and ornaments. */
function bare(heading: string): string {
  return unbolded(heading.slice(0, 200)).replace(/^[^\p{L}]+|[^\p{L}:]+$/gu, "");
}
