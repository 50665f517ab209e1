import { existsSync } from "node:fs";
import { join } from "node:path";
import { isFolder, projectTop } from "../config/project-paths";
import { fileNamesIn } from "../input/plan/file-names";

const MAKES = /\b(create|add|new|implement|write)\b/i;

/** The files and folders of this checkout that a plan names, and those that it will make. A queue cannot see them. */
export function filesOfPlan(plan: string): string[] {
  const top = projectTop();
  const named = new Set<string>();
  const newFolders = new Set<string>();
  const firstFolder = (name: string): string => name.slice(0, Math.max(0, name.indexOf("/")));
  // "and/or" and "client/server" are no paths, unless they exist.
  const isSpeltAsPath = (name: string): boolean =>
    firstFolder(name) !== "" && /\.[a-z]\w*$|\/\**$/i.test(name);
  for (const line of plan.split(/\r\n?|\n/)) {
    for (const name of fileNamesIn(line)) {
      named.add(name);
      // Nor are "React/Next.js" and "example.com/index.html".
      if (MAKES.test(line) && /^\.?[a-z][a-z\d_-]*\/.*\.[a-z]\w*$/.test(name))
        newFolders.add(firstFolder(name));
    }
  }
  return [...named].filter(
    (name) =>
      existsSync(join(top, name)) ||
      (isSpeltAsPath(name) && (newFolders.has(firstFolder(name)) || isFolder(join(top, firstFolder(name))))),
  );
}
