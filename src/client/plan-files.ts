import { existsSync } from "node:fs";
import { join } from "node:path";
import { insideProject, projectTop } from "../config/project-paths";
import { pathForFile } from "../input/paths";
import { fileNamesIn } from "../input/plan/file-names";
import { isFolder } from "../lib/file-system";

const MAKES = /\b(create|add|new|implement|write)\b/i;
/** An entry in a list of files, such as "- Create: `a.ts`", or a name by itself. */
const LISTED = /^[\s*+-]*((create|modify|update|delete|test|files?)\b[\s*]*:[\s*]*`|`[^`]+`\s*$)/i;

/**
 * The names in a plan that are files or folders of this checkout, or will be, each with its path from the top.
 * A queue may be on another machine, so it cannot look.
 */
export function filesOfPlan(plan: string, folder: string): Record<string, string> {
  const top = projectTop();
  const named = new Set<string>();
  const [listed, newFolders] = [new Set<string>(), new Set<string>()];
  for (const line of plan.split(/\r\n?|\n/)) {
    for (const name of fileNamesIn(line)) {
      named.add(name);
      if (LISTED.test(line) && isSpeltAsPath(name)) listed.add(name);
      // "React/Next.js" and "example.com/index.html" start with no folder.
      if (MAKES.test(line) && /^\.?[a-z][a-z\d_-]*\/\S*\.[a-z]\w*$/.test(name))
        newFolders.add(firstFolder(name));
    }
  }
  const isComing = (name: string): boolean =>
    listed.has(name) ||
    (isSpeltAsPath(name) &&
      firstFolder(name) !== "" &&
      (newFolders.has(firstFolder(name)) || isFolder(join(top, firstFolder(name)))));
  const files = [...named].flatMap((name) => {
    if (existsSync(join(top, name))) return [[name, name]];
    const nearby = folder !== top && existsSync(join(folder, name)) && insideProject(join(folder, name), top);
    return nearby ? [[name, pathForFile(nearby)]] : isComing(name) ? [[name, name]] : [];
  });
  return Object.fromEntries(files);
}

/** "and/or" and "client/server" are no paths, unless they exist. */
function isSpeltAsPath(name: string): boolean {
  return /^\S*(\.[a-z]\w*|\/\**)$/i.test(name);
}

function firstFolder(name: string): string {
  return name.slice(0, Math.max(0, name.indexOf("/")));
}
