import type { Brief, BriefChange, BriefTask, Some } from "../commands/handoffs/brief";
import { clip } from "../lib/clip";
import { describeOverlap, statusesInUse } from "../model";
import { verbOf } from "./activity";
import type { Screen } from "./screen";
import { hang, oneLine, wrap } from "./text";
import { when } from "./time";

const BRIEF_LIMIT = 2000;

/** Characters for the summary and for an item, items to a section, and authors of handoffs. */
interface Budget {
  summary: number;
  item: number;
  items: number;
  names: number;
}

const BUDGETS: Budget[] = [
  { summary: 800, item: 200, items: 5, names: 50 },
  { summary: 600, item: 150, items: 4, names: 50 },
  { summary: 500, item: 130, items: 3, names: 50 },
  { summary: 400, item: 110, items: 2, names: 50 },
  { summary: 300, item: 90, items: 1, names: 50 },
  { summary: 200, item: 60, items: 1, names: 30 },
  { summary: 80, item: 30, items: 1, names: 15 },
  { summary: 80, item: 30, items: 0, names: 5 },
];

/** The fullest brief that fits the limit. */
export function briefLines(brief: Brief, reader: string | null, screen: Screen): string[] {
  let lines: string[] = [];
  for (const budget of BUDGETS) {
    lines = render(brief, reader, { ...screen, now: screen.now ?? Date.now() }, budget);
    if (lines.join("\n").length < BRIEF_LIMIT) break;
  }
  return lines;
}

function render(brief: Brief, reader: string | null, screen: Screen, budget: Budget): string[] {
  const { handoff, counts, since } = brief;
  const short = (text: string | null, share = 1): string =>
    clip(oneLine(text ?? ""), Math.ceil(budget.item * share));
  const heading = (text: string): string[] => wrap(text, screen.width).map(screen.style.bold);
  const body = (text: string): string[] => hang("  ", wrap(text, screen.width - 2));
  const section = <T>(
    title: string,
    some: Some<T>,
    line: (item: T) => string,
    rest: string,
    most = budget.items,
  ): string[] => {
    const shown = some.items.slice(0, most).map(line);
    const more = some.total > shown.length ? [`+${some.total - shown.length} more: pigeon ${rest}`] : [];
    return some.total > 0 ? [...heading(title), ...[...shown, ...more].flatMap(body)] : [];
  };
  const name = (by: string | null): string => short(by ?? "somebody", 0.25);
  const task = ({ id, title }: BriefTask, remark: string): string =>
    `#${id} ${short(title, 0.6)} (${short(remark, 0.6)})`;
  const said = ({ id, by, text }: { id: number; by: string | null; text: string }): string =>
    `${id}. ${name(by)}: ${short(text)}`;
  const change = ({ kind, by, taskId, title, intent, text }: BriefChange): string => {
    const detail = text ?? intent;
    const subject = `${by ? `${name(by)} ` : ""}${verbOf(kind)} #${taskId} ${short(title, detail ? 0.3 : 0.8)}`;
    return detail ? `${subject}: ${short(detail, 0.7)}` : subject;
  };

  const whole = `handoff show ${handoff?.id}`;
  const summary = clip(oneLine(handoff?.summary ?? ""), budget.summary);
  const opening = handoff
    ? [
        ...heading(
          `Last handoff (${handoff.id}, by ${name(handoff.by)}, ${when(handoff.createdAt, screen.now)})`,
        ),
        ...body(summary.endsWith("…") ? `${summary} (pigeon ${whole})` : summary),
        ...section(
          "Its next steps",
          handoff.nextSteps,
          (text) => `- ${short(text)}`,
          whole,
          budget.items + 1,
        ),
        ...section("Its blockers", handoff.blockers, (text) => `- ${short(text)}`, whole),
      ]
    : heading("No handoff yet");
  const candidates = brief.next.map((next) => {
    const whose = next.status === "claimed" ? "yours" : next.assignee ? "for you" : "ready";
    const line =
      task(next, `${whose}, ${next.priority}`) +
      (next.overlaps ? `, overlaps ${short(describeOverlap(next.overlaps), 0.6)}` : "");
    return next.gone ? `${line}, from a session that is gone: resume with pigeon claim ${next.id}` : line;
  });
  const named = brief.otherHandoffs.items.slice(0, budget.names);
  const unnamed = brief.otherHandoffs.total - named.length;
  const authors = [
    ...named.map(
      ({ id, by, createdAt }) =>
        `${clip(oneLine(by ?? "somebody"), budget.item)} ${id}${createdAt > (handoff?.createdAt ?? "") ? " (newer)" : ""}`,
    ),
    ...(unnamed > 0 ? [`+${unnamed} more: pigeon handoff list`] : []),
  ];
  const mine = reader && /^[\w.-]{1,20}$/.test(reader) ? reader : "NAME";
  return [
    ...opening,
    ...(named.length > 0
      ? [...heading("Others' latest handoffs (pigeon handoff show ID)"), ...body(authors.join(", "))]
      : []),
    ...section(
      handoff ? "Since then" : "Recently",
      brief.changes,
      change,
      `log --since ${since}`,
      2 * budget.items,
    ),
    ...section(
      "Back from review",
      brief.sentBack,
      (item) => task(item, item.note ?? "no reason given"),
      "list --status claimed",
    ),
    ...section(
      "Can go on",
      brief.canGoOn,
      (item) => task(item, `${item.blockedBy} is done`),
      "list --status blocked",
    ),
    ...section("To review", brief.review, (item) => task(item, name(item.claimedBy)), "list --status review"),
    ...section(
      "Overlapping paths",
      brief.overlaps,
      (item) => `#${item.id} (${name(item.claimedBy)}) overlaps ${short(describeOverlap(item.with))}`,
      "who",
    ),
    ...heading("Work on next"),
    ...(candidates.length > 0 ? candidates : ["Nothing is ready."]).flatMap(body),
    ...section(
      "Blocked",
      brief.blockers,
      (item) =>
        task(item, [item.canGoOn ? "can go on" : item.blockedBy, item.note].filter(Boolean).join(": ")),
      "list --status blocked",
    ),
    ...section("Decisions", brief.decisions, said, "decision list"),
    ...section(
      "Claims of gone agents (pigeon release --gone)",
      brief.gone,
      (item) => task(item, name(item.claimedBy)),
      "who",
    ),
    ...section("Stale claims", brief.stale, (item) => task(item, name(item.claimedBy)), "list --stale"),
    ...section("Unread mentions", brief.mentions, said, `message list --unread --by ${mine}`),
    ...wrap(
      `Pulse: ${statusesInUse(counts)
        .map((status) => `${counts[status]} ${status}`)
        .join(", ")}`,
      screen.width,
    ),
  ];
}
