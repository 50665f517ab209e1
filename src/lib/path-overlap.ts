/** Whether two files, folders or globs can name the same file. Glob libraries match a pattern only against a name. */

import { addTo } from "./collections";

const WILDCARD = /[*?[]/;
const FILE_NAME = /\.[^.]+$|^((Docker|Gem|Just|Make|Proc|Rake)file|CODEOWNERS|LICEN[CS]E|README)$/;
const TOKEN = /\*+|\[[^\]]+\]|./gsu;

/** A path says nothing of what is on disk, so its last name decides. A trailing slash marks a folder such as `conf.d/`. */
export function looksLikeFile(path: string): boolean {
  return FILE_NAME.test(path.slice(path.lastIndexOf("/") + 1));
}

export function pathsOverlap(first: string, second: string): boolean {
  const [a, b] = [namesIn(first), namesIn(second)];
  // Only a name that is spelt out shows that `login.ts` is a folder after all.
  const endsInFile = (path: string, own: string[], at: number, other: string[], otherAt: number): boolean =>
    at === own.length - 1 &&
    otherAt < other.length - 1 &&
    looksLikeFile(path) &&
    WILDCARD.test(other[otherAt] ?? "");
  return canWalk(
    (i, j) => i === a.length || j === b.length,
    (i, j) => {
      const [x = "", y = ""] = [a[i], b[j]];
      const [aGoesOn, bGoesOn] = [!endsInFile(first, a, i, b, j), !endsInFile(second, b, j, a, i)];
      if (x !== "**" && y !== "**") return aGoesOn && bGoesOn && namesMeet(x, y) ? [[i + 1, j + 1]] : [];
      const steps: Place[] = [];
      if (x === "**" || aGoesOn) steps.push([i + 1, j]);
      if (y === "**" || bGoesOn) steps.push([i, j + 1]);
      return steps;
    },
  );
}

/** Finds the paths that overlap another without trying each. Only those whose leading folders agree can. */
export class PathIndex {
  readonly #atStem = new Map<string, string[]>();
  readonly #beneath = new Map<string, string[]>();
  /** The commonest case, a glob of files against one file, needs only the library. */
  readonly #globs = new Map<string, Bun.Glob>();

  constructor(paths: Iterable<string>) {
    for (const path of paths) {
      let stem = stemOf(path);
      if (/^[^[{!]*\*[^[{]*\.\w+$/.test(path)) this.#globs.set(path, new Bun.Glob(path));
      addTo(this.#atStem, stem, path);
      while (stem) {
        stem = folderOf(stem);
        addTo(this.#beneath, stem, path);
      }
    }
  }

  /** True as soon as `accept` is true of a path that overlaps this one. */
  some(path: string, accept: (other: string) => boolean): boolean {
    const stem = stemOf(path);
    const isPlain = path === stem;
    let isFile: boolean | undefined;
    const overlaps = (other: string, theirStem?: string): boolean => {
      if (isPlain && other === theirStem) return true;
      isFile ??= isPlain && looksLikeFile(path);
      return (isFile ? this.#globs.get(other)?.match(path) : undefined) ?? pathsOverlap(path, other);
    };
    for (let above = stem; ; above = folderOf(above)) {
      if (this.#atStem.get(above)?.some((other) => overlaps(other, above) && accept(other))) return true;
      if (!above) return this.#beneath.get(stem)?.some((other) => overlaps(other) && accept(other)) === true;
    }
  }
}

/** What a path with no wildcard must be, or start with, to overlap this one. */
export function plainOverlaps(path: string): { equalTo: string[]; startingWith: string } {
  const startingWith = stemOf(path);
  const equalTo = ["."];
  for (let above = folderOf(startingWith); above; above = folderOf(above)) equalTo.push(above, `${above}/`);
  return { equalTo, startingWith };
}

/** The part before the first name that has a wildcard. */
function stemOf(path: string): string {
  const wild = path.search(WILDCARD);
  if (wild >= 0) return folderOf(path.slice(0, wild));
  return path === "." || path.endsWith("/") ? path.slice(0, -1) : path;
}

function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

function namesIn(path: string): string[] {
  return path.split("/").filter((name) => name !== "" && name !== ".");
}

/** Brackets stand for themselves, as in a route's `[id]`. Against a name with none, they are also a class. */
function namesMeet(x: string, y: string): boolean {
  if (x === y || tokensMeet([...x], [...y])) return true;
  return x.includes("[") !== y.includes("[") && tokensMeet(x.match(TOKEN) ?? [], y.match(TOKEN) ?? []);
}

function tokensMeet(a: readonly string[], b: readonly string[]): boolean {
  return canWalk(
    (i, j) => i === a.length && j === b.length,
    (i, j) => {
      const [x, y] = [a[i], b[j]];
      if (!x?.startsWith("*") && !y?.startsWith("*"))
        return x && y && shareCharacter(x, y) ? [[i + 1, j + 1]] : [];
      const steps: Place[] = [];
      if (x) steps.push([i + 1, j]);
      if (y) steps.push([i, j + 1]);
      return steps;
    },
  );
}

function shareCharacter(x: string, y: string): boolean {
  if (x === y || x === "?" || y === "?") return true;
  return x.length > 2 ? new Bun.Glob(x).match(y) : y.length > 2 && new Bun.Glob(y).match(x);
}

type Place = [number, number];

/** Walks two patterns side by side. Each pair of places is visited once, so no pattern can make it slow. */
function canWalk(isEnd: (...place: Place) => boolean, stepsFrom: (...place: Place) => Place[]): boolean {
  const seen = new Map<string, Place>([["0,0", [0, 0]]]);
  for (const place of seen.values()) {
    if (isEnd(...place)) return true;
    for (const next of stepsFrom(...place)) seen.set(next.join(), next);
  }
  return false;
}
