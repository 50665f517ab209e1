import { existsSync, readdirSync } from "node:fs";
import { dirname, join, parse, resolve } from "node:path";
import { unique } from "../lib/collections";
import { canonical, hasBytes, readText } from "../lib/file-system";
import { ancestors, findRepository, queueIn } from "./discover";

const CONFLICT_COPY = /conflict|^ ?(\(\d+\)|\d+)\.|^-[A-Z][A-Z0-9-]+\./;

/** The queues of this project: in each worktree, and in the folders between here and its top. */
export function projectQueues(cwd: string): string[] {
  const repository = findRepository(cwd);
  const folders = ancestors(cwd).filter((folder) => folder.startsWith(repository?.checkout ?? ""));
  if (repository) {
    const registry = join(repository.commonDir, "worktrees");
    folders.unshift(repository.root);
    for (const name of existsSync(registry) ? readdirSync(registry).sort() : []) {
      const dotGit = readText(join(registry, name, "gitdir")).trim();
      if (dotGit) folders.push(dirname(resolve(registry, name, dotGit)));
    }
  }
  return unique(folders.map(queueIn).filter(hasBytes).map(canonical));
}

/** The copies of a queue that sync services leave beside it when two machines changed it. */
export function conflictCopies(db: string): string[] {
  const { dir, name, base } = parse(db);
  if (!hasBytes(db)) return [];
  return readdirSync(dir)
    .filter((file) => file !== base && file.startsWith(name) && !/-(wal|shm)$/.test(file))
    .filter((file) => CONFLICT_COPY.test(file.slice(name.length).replace(/conflict/i, "conflict")))
    .map((file) => join(dir, file));
}
