import { addTo } from "../../lib/collections";
import type { SkipList } from "../../lib/skip-list";
import type { Outlined } from "./outline";
import { referencesIn } from "./references";
import { nameOfItem, unbolded } from "./wording";

interface Numbered {
  title: string;
  line: number;
  parent: number | null;
  after: number[];
}

/** Links a plan's tasks by their own numbers: 1.2 goes under 1, and a reference becomes a prerequisite. */
export class Numbering {
  /** Numbers may start again in each section, so a name can stand for several tasks. */
  readonly #places = new Map<string, number[]>();

  constructor(
    private readonly tasks: readonly Numbered[],
    private readonly outlined: readonly Outlined[],
    private readonly skipped: SkipList,
  ) {
    const names: (string | undefined)[] = [];
    for (const [index, task] of tasks.entries()) {
      const number = outlined[index]?.number;
      const above = task.parent === null ? undefined : names[task.parent];
      const name =
        nameOfItem(task.title)?.name ??
        (number === undefined ? undefined : [above, number].filter((part) => part !== undefined).join("."));
      names.push(name);
      if (name === undefined) continue;
      task.parent ??= this.#places.get(name.slice(0, Math.max(0, name.lastIndexOf("."))))?.at(-1) ?? null;
      addTo(this.#places, name, index);
    }
  }

  follow(index: number, references: readonly [string, string][]): void {
    const task = this.tasks[index] as Numbered;
    for (const [first, last] of references) {
      const [from, to] = [this.#placeOf(first, index), this.#placeOf(last, index)];
      if (from === undefined || to === undefined)
        this.skipped.add(
          "prerequisite",
          "the file has no such task",
          `${from === undefined ? first : last} on line ${task.line}`,
        );
      else
        for (let place = Math.min(from, to); place <= Math.max(from, to); place++)
          if (place !== index) task.after.push(place);
    }
  }

  /** For a line outside any task, such as "T014 depends on T012". False if it says nothing of the kind. */
  followStatement(line: string): boolean {
    const named = nameOfItem(unbolded(line));
    const [only, another] = this.#places.get(named?.name ?? "") ?? [];
    if (!named || only === undefined || another !== undefined) return false;
    const references = referencesIn(named.rest.split(/;|\. /)[0] ?? "", false);
    this.follow(only, references);
    return references.length > 0;
  }

  /** The nearest earlier task of that name, unless only a later one is in the same section. */
  #placeOf(name: string, index: number): number | undefined {
    const places = this.#places.get(name) ?? [];
    const next = places.findLastIndex((place) => place < index) + 1;
    const nearest = [places[next - 1], places[next]].filter((place) => place !== undefined);
    const sectionOf = (place: number): string | undefined => this.outlined[place]?.headings.join();
    return nearest.find((place) => place !== index && sectionOf(place) === sectionOf(index)) ?? nearest[0];
  }
}
