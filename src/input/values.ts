import { invalid, quote } from "../errors";
import { ascending, unique } from "../lib/collections";
import {
  ACTIVE_STATUSES,
  EVERYBODY,
  PLAN_LISTS,
  type Plan,
  PRIORITIES,
  STATUSES,
  type Status,
} from "../model";
import {
  bounded,
  choice,
  clearable,
  commaList,
  integer,
  long,
  optional,
  pick,
  splitCommas,
  text,
  type Value,
} from "./fields";
import { readPastTime } from "./time";

export const LIMITS = {
  title: 500,
  text: 100_000,
  intent: 120,
  name: 64,
  labels: 50,
  label: 100,
  url: 2048,
  ids: 1000,
  points: 100,
  point: 5000,
};

/** A numeric id or a uid. */
export type Ref = number | string;

export const ref: Value<Ref, Ref> = { form: "id", placeholder: "id", read: readRef };
export const refs = refList(Number.POSITIVE_INFINITY);
export const prerequisites = refList(LIMITS.ids);
export const ids: typeof prerequisites = {
  ...prerequisites,
  read: (list) => prerequisites.read(bounded(splitCommas(list).join(), Number.POSITIVE_INFINITY)),
};
export const clearableRef: Value<Ref | null, Ref | null> = {
  form: "textOrId",
  placeholder: "id",
  read: (value) => (String(value ?? "").trim() ? readRef(value as Ref) : null),
};
export const title = text("text", (value) => bounded(value.trim(), LIMITS.title));
export const words = text("text", (value) => bounded(value, LIMITS.text));
export const body = long(words);
export const note = long(clearable("text", words.read));
export const line = clearable("text", (value) => bounded(value.trim(), LIMITS.title));
export const reason = clearable("why", (value) => bounded(value.trim(), LIMITS.intent));
export const name = text("name", readName);
export const assignee = clearable("name", readAssignee);
export const names = commaList("names", (items) => unique(items.map(readName)));
export const url = clearable("url", readUrl);
export const priority = choice(PRIORITIES);
export const priorities = commaList(`${PRIORITIES.join("|")},…`, (items) =>
  items.map((item) => pick(PRIORITIES, item)),
);
export const labels = commaList("a,b", readLabels);
export const statuses = commaList(`${STATUSES.join("|")}|active,…`, readStatuses);
export const points = { form: "repeated", placeholder: "text", read: readPoints } satisfies Value;
export const itemNumbers: Value<number[], Ref | readonly Ref[]> = {
  ...commaList("numbers", (items) => unique(items.map(readNumber)).sort(ascending)),
  form: "ids",
};
export const count = integer("n", 1, 1_000_000_000);
export const port = integer("port", 0, 65_535);
export const path = text("path", (value) => bounded(value, 4096));
export const cursor = integer("cursor", 0, Number.MAX_SAFE_INTEGER);
/** A cursor, or else a time: a date, or a duration that counts back from now. */
export const moment: Value<number | string, number | string> = {
  form: "textOrId",
  placeholder: "when",
  read: (value) =>
    /^\s*-?\d+\s*$/.test(String(value)) ? cursor.read(Number(value)) : readPastTime(String(value)),
};
export const commitHash = text("hash", readCommitHash);
export const anyText = text("text", (value) => value.toWellFormed());

/** Only files give these, since commands work them out or take them in parts. */
export const recordId = integer("id", 0, 2 ** 40 - 1);
export const recordUid = text("uid", readUid);
export const taskNumber: Value<number, Ref> = { form: "id", read: readNumber };
export const taskIds: Value<number[], Ref | readonly Ref[]> = {
  form: "ids",
  read: (list) => prerequisites.read(list).map(readNumber).sort(ascending),
};
export const plan: Value<Plan, Partial<Plan>> = { form: "plan", read: readPlan };

/** A surface fills this in from the configured identity. */
export const by = optional(name, "Your name; defaults to the configured identity", { role: "caller" });
export const timeout = optional(integer("ms", 0, 365 * 86_400_000), "Give up after this many milliseconds");
export const intent = optional(reason, "Why, in one sentence; kept in the history");
export const author = { by, intent };

export function readRef(value: number | string): Ref {
  const word = String(value).trim().replace(/^#/, "").toLowerCase();
  if (/^\d{1,15}$/.test(word)) return Number(word);
  if (/^(?!\d+$)\w[\w-]{0,63}$/.test(word)) return word;
  throw invalid(`${quote(value)} is not an id.`, "Use a number such as 8, or a uid.");
}

export function readNumber(value: Ref): number {
  if (/^\s*\d{1,12}\s*$/.test(String(value))) return Number(value);
  throw invalid(`expected a whole number, got ${quote(value)}.`);
}

function readUid(value: string): string {
  const uid = readRef(value);
  if (typeof uid === "string") return uid;
  throw invalid(`${quote(value)} is all digits, so it would read as an id.`);
}

/** Names are kept in lower case, so that each has one spelling everywhere. */
export function readName(value: string): string {
  const word = bounded(value.trim().replace(/^@/, "").trim().toLowerCase().normalize(), LIMITS.name);
  if (!word.startsWith("-") && !word.startsWith("@") && !word.includes(",") && !hasControls(word))
    return word;
  throw invalid(`${quote(value)} is not a name.`, "A name has no commas and starts with no dash.");
}

function readAssignee(value: string): string {
  const assignee = readName(value);
  if (assignee !== EVERYBODY) return assignee;
  throw invalid(
    `a task is for one name, not for ${EVERYBODY}.`,
    "One that is for nobody is open to everybody.",
  );
}

/** The nearest valid name to one from another system. */
export function nameFrom(text = ""): string | null {
  const words = text.match(/[\p{L}\p{N}_][\p{L}\p{N}_.@/]*/gu);
  return words && readName(words.join("-").toLowerCase().slice(0, LIMITS.name));
}

function readCommitHash(value: string): string {
  if (/^[0-9a-f]{40,64}$/.test(value)) return value;
  throw invalid(`${quote(value)} is not a commit hash.`);
}

/** "example.com:8080" parses, but only as a scheme of that name. */
export function isUrl(text: string): boolean {
  return (
    text.length <= LIMITS.url &&
    URL.canParse(text) &&
    !/\s|^[\w.-]+:\d+($|\/)/.test(text) &&
    !hasControls(text)
  );
}

function readUrl(value: string): string {
  const address = bounded(value.trim(), LIMITS.url);
  if (isUrl(address)) return address;
  throw invalid(`${quote(value)} is not a URL.`, "Give a whole address, such as https://example.com/page.");
}

function readLabels(items: string[]): string[] {
  const firstSpelling = new Map<string, string>();
  for (const item of items) {
    const key = item.toLowerCase();
    if (!firstSpelling.has(key)) firstSpelling.set(key, bounded(item, LIMITS.label));
  }
  if (firstSpelling.size > LIMITS.labels) throw invalid(`more than the limit of ${LIMITS.labels} labels.`);
  return [...firstSpelling.values()];
}

function refList(limit: number): Value<Ref[], Ref | readonly Ref[]> {
  const read = (items: string[]): Ref[] => {
    if (items.length > limit) throw invalid(`more than the limit of ${limit.toLocaleString("en")} ids.`);
    return unique(items.map(readRef));
  };
  return { ...commaList("ids", read), form: "ids" };
}

function readPoints(value: string | readonly string[]): string[] {
  const items = [value].flat().filter((item) => item.trim());
  if (items.length > LIMITS.points) throw invalid(`more than the limit of ${LIMITS.points} items.`);
  return items.map((item) => bounded(item, LIMITS.point));
}

function readPlan(given: Partial<Plan>): Plan {
  const plan: Plan = { steps: readPoints(given.steps ?? []), acceptance: readPoints(given.acceptance ?? []) };
  for (const list of PLAN_LISTS) {
    const ticked = itemNumbers.read(given[`${list}Done`] ?? []);
    const stray = ticked.find((number) => plan[list][number - 1] === undefined);
    if (stray !== undefined) throw invalid(`${list}Done names item ${stray}, but there is no such item.`);
    if (ticked.length > 0) plan[`${list}Done`] = ticked;
  }
  return plan;
}

function readStatuses(items: string[]): Status[] {
  if (items.length === 0) throw invalid("must not be blank.");
  const picked = items.map((item) => pick([...STATUSES, "active"] as const, item));
  return unique(picked.flatMap((status) => (status === "active" ? ACTIVE_STATUSES : status)));
}

function hasControls(value: string): boolean {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
  return /[\x00-\x1f\x7f-\x9f]/.test(value);
}
