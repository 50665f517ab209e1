import type { Decision } from "../db/schema/decisions";
import type { Handoff } from "../db/schema/handoffs";
import { clip } from "../lib/clip";
import { HANDOFF_LISTS } from "../model";
import type { Screen } from "./screen";
import { bullets, hang, oneLine, section, widthOf, wrap } from "./text";
import { when } from "./time";

export function handoffLines(handoff: Handoff, screen: Screen): string[] {
  return [
    ...entryLines(handoff, [], handoff.summary, screen),
    ...HANDOFF_LISTS.flatMap(([key, heading]) =>
      section(heading, bullets(handoff[key], "- ", screen.width), screen.style),
    ),
  ];
}

export function handoffList(handoffs: readonly Handoff[], screen: Screen): string[] {
  const lines = handoffs.flatMap((handoff) =>
    entryLines(handoff, [], clip(oneLine(handoff.summary), 200), screen),
  );
  return lines.length > 0 ? lines : ["No handoffs."];
}

export function decisionList(decisions: readonly Decision[], screen: Screen): string[] {
  const lines = decisions.flatMap((decision) => {
    const { taskId, supersedes, supersededBy } = decision;
    const facts = [
      taskId && `task #${taskId}`,
      supersedes && `supersedes ${supersedes}`,
      supersededBy && `superseded by ${supersededBy}`,
    ];
    return entryLines(decision, facts, decision.text, screen);
  });
  return lines.length > 0 ? lines : ["No decisions."];
}

function entryLines(
  entry: { id: number; by: string | null; createdAt: string },
  facts: readonly (string | number | null)[],
  text: string,
  screen: Screen,
): string[] {
  const id = `${screen.style.bold(`${entry.id}.`)} `;
  const width = screen.width - widthOf(id);
  const caption = [entry.by, when(entry.createdAt, screen.now), ...facts].filter(Boolean).join(" · ");
  return hang(id, [...wrap(caption, width).map(screen.style.dim), ...wrap(text, width)]);
}
