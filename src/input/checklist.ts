/** List markers and checkboxes as people and tools write them. */

import { clip } from "../lib/clip";
import { PLAN_LISTS, type Plan, type PlanList } from "../model";
import { LIMITS, plan } from "./values";

export interface Checked {
  text: string;
  done: boolean;
}

const MARKER = /^\s*(?:(?:[-*+]|\d{1,9}[.)])(?:\s+|$)|•\s*)/;
/** A star after it is Kiro's mark for an optional task. "[x](…)" is a link, and "[P]" no box at all. */
const BOX =
  /^(?:\*\*(?=\[.\]\*\*))?(?:\\?\[\s*([-xXvV✓✔✅☑√~/>!?*]?)\ufe0f?\s*\\?\](?![(:])|([☐⬜☑☒])\ufe0f?)(?:\*\*(?=\s)|\\?\*(?=\s))?\s*/u;
const TICK = /[xXvV✓✔✅☑☒√]/u;

export function withoutMarker(line: string): string {
  return line.replace(MARKER, "").trim();
}

/** Null if the text does not start with a box. */
export function readBox(text: string): Checked | null {
  const box = BOX.exec(text);
  return box && { text: text.slice(box[0].length), done: TICK.test(box[1] ?? box[2] ?? "") };
}

/** An item for each list item in the text, or for each line if it has none. */
export function checklistOf(text: string): Checked[] {
  const lines = text.split(/\r\n?|\n/).filter((line) => line.trim());
  const hasItems = lines.some((line) => MARKER.test(line));
  const items: Checked[] = [];
  for (const line of lines) {
    const [last, plain] = [items.at(-1), withoutMarker(line)];
    if (last && hasItems && !MARKER.test(line)) last.text += ` ${plain}`;
    else items.push(readBox(plain) ?? { text: plain, done: false });
  }
  return items.filter((item) => item.text);
}

/** What is past the limits of a plan comes back as `rest`, for the description. */
export function planFrom(lists: Partial<Record<PlanList, readonly Checked[]>>): {
  plan: Plan | null;
  rest: string[];
} {
  const given: Partial<Plan> = {};
  const rest: string[] = [];
  for (const list of PLAN_LISTS) {
    const items = lists[list] ?? [];
    const kept = items.slice(0, LIMITS.points);
    if (kept.length === 0) continue;
    given[list] = kept.map(({ text }) => clip(text, LIMITS.point));
    given[`${list}Done`] = kept.flatMap(({ done }, index) => (done ? index + 1 : []));
    const left = items.filter(({ text }, index) => index >= LIMITS.points || text.length > LIMITS.point);
    for (const { text, done } of left) rest.push(`- [${done ? "x" : " "}] ${text}`);
  }
  return { plan: given.steps || given.acceptance ? plan.read(given) : null, rest };
}
