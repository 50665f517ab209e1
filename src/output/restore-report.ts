import { keysOf } from "../lib/collections";
import { KINDS } from "../transfer/bundle";
import type { RestoreReport } from "../transfer/restore";
import { type Fact, factLines } from "./facts";
import type { Screen } from "./screen";
import { bullets, oneLine, section } from "./text";

const HEADINGS = {
  back: "Tasks that come back",
  gone: "Tasks that go",
  changed: "Tasks that return to how they were",
};

export function restoreLines(report: RestoreReport, screen: Screen): string[] {
  const tallies = KINDS.flatMap((kind): Fact[] => {
    const { back, gone, changed } = report[kind];
    const text = `${back} come back, ${gone} go${kind === "events" ? "" : `, ${changed} change`}`;
    return kind === "tasks" || back + gone + changed > 0
      ? [[kind === "events" ? "history" : kind, text]]
      : [];
  });
  const examples = keysOf(HEADINGS).flatMap((sort) => {
    const lines = report.examples[sort].map(({ id, title, status }) =>
      oneLine(`#${id} ${title} (${status})`),
    );
    const rest = report.tasks[sort] - lines.length;
    return section(
      HEADINGS[sort],
      bullets(rest > 0 ? [...lines, `and ${rest} more`] : lines, "  ", screen.width),
      screen.style,
    );
  });
  return [...factLines(tallies, screen), ...examples];
}
