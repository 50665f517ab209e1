import { existsSync, readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { canonical } from "../file-system";
import { unique } from "../input/types";
import { ancestors, findRepository, queueIn } from "./discover";
import { hasBytes, readText } from "./files";

/** The queues of this project: in each worktree, and in the folders between here and its top. */
export async function projectQueues(cwd: string): Promise<string[]> {
  const repository = await findRepository(cwd);
  const folders = ancestors(cwd).filter((folder) => folder.startsWith(repository?.checkout ?? ""));
  if (repository) {
    const registry = join(repository.commonDir, "worktrees");
    folders.unshift(repository.root);
    for (const name of existsSync(registry) ? readdirSync(registry).sort() : []) {
      const dotGit = (await readText(join(registry, name, "gitdir"))).trim();
      if (dotGit) folders.push(dirname(resolve(registry, name, dotGit)));
    }
  }
  return unique(folders.map(queueIn).filter(hasBytes).map(canonical));
}
