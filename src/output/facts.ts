import type { Screen } from "./screen";
import { hang, oneLine, pad, widthOf, wrap } from "./text";

/** A label, its value, and perhaps a remark such as where the value came from. */
export type Fact = readonly [label: string, value: string, remark?: string];

/** Aligned facts. A value breaks only at spaces, so that paths can be copied. */
export function factLines(facts: readonly Fact[], screen: Screen): string[] {
  const labelWidth = Math.max(...facts.map(([label]) => widthOf(label))) + 2;
  const width = screen.width - labelWidth;
  const fold = (text: string): string[] => wrap(text, Math.max(width, ...text.split(" ").map(widthOf)));
  return facts.flatMap(([label, rawValue, remark]) => {
    const value = oneLine(rawValue);
    const aside = remark ? `(${oneLine(remark)})` : "";
    const lines =
      aside && widthOf(`${value} ${aside}`) <= width
        ? [`${value} ${screen.style.dim(aside)}`]
        : [...fold(value), ...(aside ? fold(aside).map(screen.style.dim) : [])];
    return hang(pad(screen.style.bold(label), labelWidth), lines);
  });
}
