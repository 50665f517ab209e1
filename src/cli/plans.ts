import { statSync } from "node:fs";
import { dirname, relative } from "node:path";
import { filesOfPlan } from "../client/plan-files";
import type { Session } from "../client/session";
import { addTasks, type planFields, previewTasks } from "../commands/plans/add";
import { projectKey } from "../config/connections";
import { expandPath, type Paths } from "../config/settings";
import { findWorkplace } from "../config/workplace";
import type { Parsed } from "../input/fields";
import { canonical } from "../lib/file-system";
import { addedPlanLines } from "../output/added-plan";
import type { Report } from "./command";
import { readInputFile } from "./input-file";

export async function addPlan(
  session: Session,
  args: Parsed<typeof planFields> & { file: string; dryRun?: boolean },
): Promise<Report> {
  const { file, dryRun = false, ...details } = args;
  const list = (await readInputFile(file)).text();
  const source = sourceOf(file, session.settings());
  const named = Object.entries(filesOfPlan(list, process.cwd()));
  const input = {
    ...details,
    list,
    source,
    files: Object.fromEntries(named.filter(([, path]) => path !== source)),
  };
  const data = await (dryRun ? session.call(previewTasks, input) : session.call(addTasks, input));
  return { data: { ...data, applied: !dryRun }, lines: (screen) => addedPlanLines(data, dryRun, screen) };
}

/** The file's path from the top of the checkout, so that it is the same plan in every worktree. A pipe has none. */
function sourceOf(file: string, paths: Paths): string | undefined {
  if (file === "-" || !statSync(expandPath(file)).isFile()) return undefined;
  const path = canonical(expandPath(file));
  const top = canonical(findWorkplace()?.worktree ?? dirname(projectKey(paths)));
  const inside = relative(top, path).replaceAll("\\", "/");
  return inside.startsWith("../") ? path : inside;
}
