/** The files, folders and globs that a task works in. They are stored from the project's top, with forward slashes. */

import { invalid, quote } from "../errors";
import { unique } from "../lib/collections";
import { looksLikeFile } from "../lib/path-overlap";
import { bounded, type Value } from "./fields";

export const PATH_LIMITS = { paths: 1000, path: 500 };

type Typed = string | readonly string[];

const LINE_NUMBERS = /(?<=\.\w+)(:\d+(-\d+)?)+$/;
const ALTERNATIVES = /\{([^{}]*,[^{}]*)\}/;

export const projectPaths: Value<string[], Typed> = {
  form: "list",
  placeholder: "paths",
  inProject: true,
  read: (typed) => unique(splitPaths(typed).map(readPath)),
};

export const someProjectPaths: typeof projectPaths = {
  ...projectPaths,
  read(typed): string[] {
    const paths = projectPaths.read(typed);
    if (paths.length === 0) throw invalid("must not be blank.", "Name a file or a folder.");
    return paths;
  },
};

/** Splits at commas, and spells out braces, so that no stored path has a comma. */
export function splitPaths(typed: Typed): string[] {
  const paths: string[] = [];
  const add = (path: string): void => {
    const braces = ALTERNATIVES.exec(bounded(path, PATH_LIMITS.path));
    if (braces)
      for (const choice of braces[1]?.split(",") ?? [])
        add(path.replace(ALTERNATIVES, () => choice.trim()) || ".");
    else if (path.includes(",")) throw invalid(`${quote(path)} has a brace that is not closed.`);
    else if (paths.push(path.replaceAll("\\", "/")) > PATH_LIMITS.paths)
      throw invalid(
        `more than the limit of ${PATH_LIMITS.paths.toLocaleString("en")} paths.`,
        "Name their folders instead.",
      );
  };
  for (const list of [typed].flat()) {
    let [item, depth] = ["", 0];
    for (const piece of list.split(/[,\r\n]/)) {
      item += depth > 0 ? `,${piece}` : piece;
      depth += piece.split("{").length - piece.split("}").length;
      if (depth > 0) continue;
      if (item.trim()) add(item.trim());
      [item, depth] = ["", 0];
    }
    if (item.trim()) add(item.trim());
  }
  return paths;
}

/** A real file's name as a path. A character that a list could not hold becomes the wildcard for it. */
export function pathForFile(file: string): string {
  return file.replace(/[,{}\\\p{Cc}]|\s$/gu, "?");
}

function readPath(typed: string): string {
  const names: string[] = [];
  const isOutside = /^(\/|~(\/|$)|[a-z]:\/|\w+:\/\/)/i.test(typed);
  for (const name of typed.normalize().replace(LINE_NUMBERS, "").split("/")) {
    if (isOutside || (name === ".." && names.pop() === undefined)) throw outsideProject(typed);
    if (name !== "" && name !== "." && name !== "..") names.push(name);
  }
  const path = names.join("/");
  if (/\p{Cc}/u.test(path) || path.startsWith("!"))
    throw invalid(
      `${quote(typed)} is not a path.`,
      "Give files, folders or globs; a leading ! does not exclude any.",
    );
  return path === "" ? "." : typed.endsWith("/") && looksLikeFile(path) ? `${path}/` : path;
}

export function outsideProject(path: string, top = "its top folder"): Error {
  return invalid(`${quote(path)} is outside the project.`, `Give a path inside ${top}.`);
}
