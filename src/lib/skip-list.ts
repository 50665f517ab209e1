export interface Skipped {
  what: string;
  why: string;
}

/** Counts repeated reasons for leaving something out, and keeps a few examples of each. */
export class SkipList {
  readonly #reasons = new Map<string, { noun: string; why: string; examples: string[]; count: number }>();

  add(noun: string, why: string, example: string): void {
    const reason = this.#reasons.get(noun + why) ?? { noun, why, examples: [], count: 0 };
    this.#reasons.set(noun + why, reason);
    if (reason.count++ < 3) reason.examples.push(example);
  }

  list(): Skipped[] {
    return Array.from(this.#reasons.values(), ({ noun, why, examples, count }) => ({
      what: `${count} × ${noun} (${examples.join(", ")}${count > examples.length ? ", …" : ""})`,
      why,
    }));
  }
}
