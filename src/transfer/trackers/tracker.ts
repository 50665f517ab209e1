/** What a tracker's reader provides. `read.ts` does the rest. */

import { quote } from "../../errors";
import type { Checked } from "../../input/checklist";
import { text } from "../../input/fields";
import type { Loose, Shape } from "../../input/schema";
import { time } from "../../input/time";
import type { Priority } from "../../model";
import type { PartialTask } from "../new-task";

export interface Comment {
  by?: string;
  at?: string;
  text?: string;
}

export const AS_GIVEN = [
  "status",
  "priority",
  "createdAt",
  "updatedAt",
  "claimedAt",
  "doneAt",
  "omitted",
  "number",
] as const;

/** One record of another tracker, in Pigeon's terms. */
export interface Issue extends Pick<PartialTask, "title" | (typeof AS_GIVEN)[number]> {
  /** What makes it the same record in a later export. */
  key: string;
  /** What links call it, where that is not its key. */
  name?: string;
  /** Why an open one is not ready there, for a reason that Pigeon has no field for. It arrives blocked. */
  heldBecause?: string;
  assignees?: string[];
  url?: string;
  /** The parts of the description. */
  texts: (string | undefined)[];
  criteria?: Checked[];
  labels?: string[];
  comments: Comment[];
  parent?: string;
  /** The issues that block it. */
  after: string[];
  /** Those of them that it waits for even if they are not in the file. */
  waitsEvenIfAbsent?: string[];
}

/** What is left of an issue that was deleted. It matters only where an earlier import brought that issue. */
export interface Deleted {
  deleted: string;
  updatedAt?: string;
}

export type Skip = (noun: string, why: string) => void;

export interface Tracker<Keys extends Shape = Shape, Read extends Issue = Issue> {
  name: string;
  /** The keys of one of its records. Any other is reported as left out. */
  shape: Keys;
  /** For a record that is no issue at all, and so need not have that shape: what it is, and why it is left out. */
  leavesOut?(written: Record<string, unknown>): [noun: string, why: string] | null;
  /** Null for a record that it has skipped. `written` still has the keys that are null or blank. */
  toIssue(record: Loose<Keys>, skip: Skip, written: object): Read | Deleted | null;
  /** Applies the rules that need more than one issue. They come by what links call them. */
  relate?(issues: ReadonlyMap<string, Read>): void;
}

export const PRIORITY_WORDS = new Map<string, Priority>([
  ["critical", "urgent"],
  ["high", "high"],
  ["low", "low"],
]);

export function skipStatus(skip: Skip, status: string): void {
  skip(`status ${quote(status)}`, "Pigeon has no such status, so the task is blocked until you release it");
}

export function headed(heading: string, text?: string): string | undefined {
  return text?.trim() ? `${heading}:\n${text}` : undefined;
}

/** "In Progress", "in_progress" and "IN-PROGRESS" are all "in_progress". */
export const word = text(
  "text",
  (given) =>
    given
      .normalize("NFKC")
      .toLowerCase()
      .match(/\p{L}+/gu)
      ?.join("_") ?? given,
);

/** A time, or null for one so far off that it stands for "some day". */
export const farTime = text("time", (given) => (/^\s*[3-9]\d{3}/.test(given) ? null : time.read(given)));

/** The reason to wait, if that time has not come. */
export function notBefore(verb: string, until: string | null | undefined): string | undefined {
  if (until === null) return `${verb} some day`;
  return until && Date.parse(until) > Date.now() ? `${verb} ${until}` : undefined;
}

/** What `reasonOf` says of an issue holds for all that is beneath it. */
export function holdDescendants<Read extends Issue>(
  issues: ReadonlyMap<string, Read>,
  reasonOf: (parent: Read) => string | undefined,
): void {
  const children = Map.groupBy(issues, ([, issue]) => issue.parent);
  const reasons = new Map(
    Array.from(issues, ([name, issue]) => [name, reasonOf(issue)] as const).filter(([, reason]) => reason),
  );
  for (const [name, reason] of reasons) {
    for (const [childName, child] of children.get(name) ?? []) {
      child.heldBecause ??= reason;
      if (!reasons.has(childName)) reasons.set(childName, reason);
    }
  }
}
