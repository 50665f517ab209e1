import { quote } from "../errors";
import { KINDS } from "../transfer/bundle";
import type { MergeReport } from "../transfer/merge/merge";
import { skippedLines } from "./added-plan";
import { type Fact, factLines } from "./facts";
import type { Screen } from "./screen";
import { bullets, section } from "./text";

export function mergeLines(report: MergeReport, screen: Screen): string[] {
  const tallies = KINDS.flatMap((kind): Fact[] => {
    const { added, updated, unchanged } = report[kind];
    const text = `${added} new, ${kind === "events" ? "" : `${updated} changed, `}${unchanged} already here`;
    return kind === "tasks" || added + updated + unchanged > 0
      ? [[kind === "events" ? "history" : kind, text]]
      : [];
  });
  const list = (heading: string, items: string[]): string[] =>
    section(heading, bullets(items, "  ", screen.width), screen.style);
  const changes = KINDS.some((kind) => report[kind].added + report[kind].updated > 0);
  return [
    ...factLines(tallies, screen),
    ...list("Ids here", runsOf(report.remapped)),
    ...list("Changed on both sides; the other value is in the history", report.conflicts.map(conflictLine)),
    ...skippedLines(report.skipped, screen),
    "",
    !changes
      ? "Nothing to change."
      : report.applied
        ? "Applied."
        : "This is a preview. Add --apply to make these changes.",
  ];
}

function conflictLine({
  id,
  kind,
  field,
  kept,
  local,
  incoming,
  reason,
}: MergeReport["conflicts"][number]): string {
  const [here, there] = [quote(local), quote(incoming)];
  const outcomes = {
    later:
      kept === "local"
        ? `${here} stays, being later than ${there}`
        : `${here} gives way to the later ${there}`,
    finished: `${kept === "local" ? `${here} stays, not ${there}` : `${here} gives way to ${there}`}, since only a reopen undoes finished work`,
    undated: `${here} stays, since nothing shows that ${there} is later`,
  };
  return `${kind ? `${kind.slice(0, -1)} ` : ""}#${id} ${field}: ${outcomes[reason ?? "later"]}`;
}

/** Consecutive ids share a line, such as "tasks #1–#40 → #81–#120". */
function runsOf(remapped: MergeReport["remapped"]): string[] {
  const runs: (MergeReport["remapped"][number] & { extra: number })[] = [];
  for (const { kind, from, to } of remapped) {
    const run = runs.at(-1);
    if (run?.kind === kind && from === run.from + run.extra + 1 && to === run.to + run.extra + 1) run.extra++;
    else runs.push({ kind, from, to, extra: 0 });
  }
  const span = (start: number, extra: number): string => `#${start}${extra > 0 ? `–#${start + extra}` : ""}`;
  return runs.map(
    ({ kind, from, to, extra }) =>
      `${extra > 0 ? kind : kind.slice(0, -1)} ${span(from, extra)} → ${span(to, extra)}`,
  );
}
