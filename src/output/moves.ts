import type { Moved } from "../commands/tasks/apply-move";
import type { Cancelled } from "../commands/tasks/cancel";
import type { Claimed } from "../commands/tasks/claims";
import { COLUMNS } from "../config/keys";
import { clip } from "../lib/clip";
import { MOVES, type MoveName, STATES, type Task } from "../model";
import { firstOverlapLines } from "./overlaps";
import type { Screen } from "./screen";
import { planLines } from "./task-detail";
import { details } from "./task-table";
import { headline, proseLines } from "./tasks";
import { bullets, oneLine, section, wrap } from "./text";

const PARENT_TEXT = 500;

/** What a move did, and to which other tasks. */
export function movedLines(move: MoveName, moved: Moved & Partial<Cancelled>, screen: Screen): string[] {
  const { task, freed = [], unblocked = [], redirected = [], stranded = [], openChildren = [] } = moved;
  const named = (verb: string, tasks: readonly Task[]): string[] =>
    tasks.flatMap((other) => headline(verb, other, screen));
  const made = move === "reopen" && task.status === MOVES.sendBack.to ? "sendBack" : move;
  return [
    ...headline(moved.alreadyDone ? "Already done:" : MOVES[made].past, task, screen),
    ...named("Freed", freed),
    ...named("Can go on:", unblocked),
    ...named(`Now waits for #${task.duplicateOf}:`, redirected),
    ...stranded.flatMap((other) => [
      ...headline("Still waiting:", other, screen),
      `  to free it: ${other.command}`,
    ]),
    ...named("Still open:", openChildren),
    ...(openChildren.length < task.childrenOpen && task.status === "cancelled" && openChildren.length > 0
      ? [`  and more: pigeon list --parent ${task.id}`]
      : []),
  ];
}

/** The worker gets what it needs to start, without a second call. */
export function claimedLines(
  { task, overlaps, partOf, comments = [], moreComments }: Claimed,
  screen: Screen,
): string[] {
  const said = comments.map(({ by, text }) => `${by ?? "anonymous"}: ${text}`);
  const earlier = moreComments ? [`Earlier ones: pigeon show ${task.id}`] : [];
  return [
    ...headline(MOVES.claim.past, task, screen),
    ...firstOverlapLines(task.id, overlaps, screen),
    ...details(task, ["paths"], screen, screen.width),
    ...(task.url ? [screen.style.blue(oneLine(task.url))] : []),
    ...proseLines(task, COLUMNS, screen.width),
    ...(partOf ? parentLines(partOf, screen) : []),
    ...planLines(task.plan, screen),
    ...section("Latest comments", [...bullets(said, "- ", screen.width), ...earlier], screen.style),
  ];
}

function parentLines(
  { id, title, status, description }: NonNullable<Claimed["partOf"]>,
  screen: Screen,
): string[] {
  const closed = STATES[status].active ? "" : ` (${status})`;
  const about = description ? `: ${clip(oneLine(description), PARENT_TEXT)}` : "";
  return wrap(oneLine(`Part of #${id} ${title}${closed}${about}`), screen.width);
}
