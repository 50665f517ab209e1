import { basename, join } from "node:path";
import { ifPossible, readText } from "../lib/file-system";
import { findRepository, type Repository } from "./discover";

/** The checkout that the current folder is in. */
export interface Workplace {
  worktree: string;
  /** Absent on a detached HEAD. */
  branch?: string;
  /** What tells a linked worktree from the others. Absent in the main checkout. */
  folder?: string;
}

/** Nothing outside Git, or in a broken worktree, where PIGEON_DB must still work. */
export function findWorkplace(): Workplace | undefined {
  let workplace: Workplace | undefined;
  ifPossible(() => {
    const repository = findRepository(process.cwd());
    if (!repository) return;
    const { checkout, gitDir, commonDir } = repository;
    // A repository in the reftable format keeps ".invalid" here, which is no branch's name.
    const branch = /^ref: refs\/heads\/([^.].*)/.exec(readText(join(gitDir, "HEAD")))?.[1];
    workplace = {
      worktree: checkout,
      branch,
      folder: gitDir === commonDir ? undefined : folderOf(repository),
    };
  });
  return workplace;
}

/** Where two worktrees' folders have one name, Git numbers the later one, and so do we. */
function folderOf({ checkout, gitDir }: Repository): string {
  const [folder, own] = [basename(checkout), basename(gitDir)];
  return own.startsWith(folder) && /^\d+$/.test(own.slice(folder.length)) ? own : folder;
}
