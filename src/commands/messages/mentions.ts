import { LIMITS } from "../../input/values";
import { isAgent } from "../../model";

/** Not after a letter (an e-mail address) or a slash (a path). A Latin name ends where another script begins. */
const MENTION =
  /(?<![\p{sc=Latin}\d_@/])@([\p{sc=Latin}\d_][\p{sc=Latin}\d_.-]*|\p{L}[\p{L}\p{M}\d_.-]*)(\/\w)?/gu;

export function mentionsIn(text: string): string[] {
  // Compiling the Unicode classes is slow, and most messages have no use for them.
  if (!text.includes("@")) return [];
  const matches = text.toLowerCase().normalize().matchAll(MENTION);
  return [...matches].flatMap(([, word = "", scopedPackage]) =>
    scopedPackage || word.length > LIMITS.name ? [] : word.replace(/[.-]+$/, ""),
  );
}

/** A name that Pigeon adds by itself means one agent, even where a person's `@claude` would mean them all. */
export function directOf({ name, named }: { name: string | null; named: readonly string[] }): string | null {
  return name !== null && isAgent(name) && !named.includes(name) ? name : null;
}
