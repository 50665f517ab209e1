import { describeOverlap, type Overlap } from "../model";
import type { Screen } from "./screen";
import { oneLine, wrap } from "./text";

const NAMED = 5;

export function overlapLines(overlaps: readonly Overlap[], { width, style }: Screen): string[] {
  return overlaps.flatMap((overlap) =>
    wrap(oneLine(`Overlaps ${describeOverlap(overlap)}: ${overlap.title}`), width).map(style.yellow),
  );
}

/** For a confirmation, which names only the first few. */
export function firstOverlapLines(id: number, overlaps: readonly Overlap[], screen: Screen): string[] {
  const rest = overlaps.length > NAMED ? [`+${overlaps.length - NAMED} more: pigeon show ${id}`] : [];
  return [...overlapLines(overlaps.slice(0, NAMED), screen), ...rest];
}
