import type { LabelProgress } from "../commands/tasks/labels";
import type { Screen } from "./screen";
import { oneLine, pad, truncate, widthOf } from "./text";

export function labelLines(labels: readonly LabelProgress[], { width, style }: Screen): string[] {
  if (labels.length === 0) return ["No labels."];
  const widest = (text: (label: LabelProgress) => string): number =>
    labels.reduce((most, label) => Math.max(most, widthOf(text(label))), 0);
  const fraction = ({ done, total }: LabelProgress): string => `${done}/${total}`;
  const fractionWidth = widest(fraction);
  const nameWidth = Math.min(
    widest(({ label }) => oneLine(label)),
    Math.floor(width / 2),
  );
  const barWidth = Math.max(3, Math.min(20, width - nameWidth - fractionWidth - 4));
  return labels.map((progress) => {
    // Rounded down, so that only a finished label has a full bar.
    const filled = Math.floor((barWidth * progress.done) / progress.total);
    const bar = style.green("█".repeat(filled)) + style.dim("░".repeat(barWidth - filled));
    return `${pad(truncate(oneLine(progress.label), nameWidth), nameWidth)}  ${bar}  ${fraction(progress).padStart(fractionWidth)}`;
  });
}
