import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { PigeonError } from "../errors";
import { hasBytes, isFile, readText } from "../lib/file-system";

export interface Repository {
  /** The top of the working tree that holds the current folder. */
  checkout: string;
  /** That working tree's own Git directory. */
  gitDir: string;
  /** The Git directory that all worktrees share. */
  commonDir: string;
  /** Where the shared queue lives: the main checkout, or `commonDir` if there is none. */
  root: string;
}

/** One command asks several times. */
let lastFound: { start: string; repository: Repository } | null = null;

export function queueIn(root: string): string {
  return join(root, ".pigeon", "pigeon.db");
}

export function projectConfigFor(db: string): string {
  const folder = dirname(db);
  return join(folder, basename(folder) === ".pigeon" ? "" : ".pigeon", "config.json");
}

/** Reads the layout that gitrepository-layout(5) describes. Spawning Git would cost a third of a call. */
export function findRepository(start: string): Repository | null {
  if (lastFound?.start !== start || !existsSync(lastFound.repository.gitDir)) {
    const repository = searchUpwards(start);
    lastFound = repository && { start, repository };
  }
  return lastFound?.repository ?? null;
}

function searchUpwards(start: string): Repository | null {
  for (const folder of ancestors(start)) {
    const gitDir = gitDirOf(folder);
    if (!gitDir) continue;
    const commonDir = resolve(gitDir, readText(join(gitDir, "commondir")).trim());
    const root = mainCheckout(commonDir);
    return { checkout: gitDir === folder ? root : folder, gitDir, commonDir, root };
  }
  return null;
}

/** Outside Git: the nearest folder that already has a queue or a project config. */
export function nearestProject(start: string): string | undefined {
  return ancestors(start).find((folder) => {
    const db = queueIn(folder);
    return existsSync(db) || hasBytes(projectConfigFor(db));
  });
}

/**
 * The folder in Git's directory that keeps what a checkout's `.pigeon` folder must not lose. It takes a real
 * `.git`: a clone can hold a folder that poses as a repository, but never that.
 */
export function safeFor(folder: string): string | null {
  const checkout = dirname(folder);
  const gitDir = basename(folder) === ".pigeon" ? dotGitOf(checkout) : null;
  return gitDir && hasBytes(join(gitDir, "HEAD")) ? join(gitDir, "pigeon") : null;
}

/** In Git's directory where there is one, and otherwise, or if that cannot be written, beside the queue. */
export function backupFoldersFor(db: string, safe: string | null): string[] {
  const beside = `${db}.backups`;
  if (safe) return [join(safe, "backups"), beside];
  for (const folder of ancestors(dirname(db))) {
    const around = safeFor(join(folder, ".pigeon"));
    if (around) return [join(around, "other-backups", encodeURIComponent(relative(folder, db))), beside];
  }
  return [beside];
}

export function ancestors(start: string): string[] {
  const parent = dirname(start);
  return parent === start ? [start] : [start, ...ancestors(parent)];
}

/** The Git directory that a folder's `.git` is, or points to. */
function dotGitOf(folder: string): string | null {
  const dotGit = join(folder, ".git");
  if (!isFile(dotGit)) return hasBytes(join(dotGit, "HEAD")) ? dotGit : null;
  const link = /^gitdir: (.+)/.exec(readText(dotGit))?.[1];
  return link ? resolve(folder, link.trim()) : null;
}

function gitDirOf(folder: string): string | null {
  const gitDir = dotGitOf(folder);
  if (gitDir) {
    if (hasBytes(join(gitDir, "HEAD"))) return gitDir;
    // Carrying on would quietly start a second queue.
    const hint = "Run `git worktree repair` in the main checkout, or set PIGEON_DB.";
    throw new PigeonError(
      "invalid_config",
      `${join(folder, ".git")} points to ${gitDir}, which is gone.`,
      hint,
    );
  }
  const head = isFile(join(folder, "HEAD")) ? readText(join(folder, "HEAD")) : "";
  const isGitDir = /^(ref: refs\/|[0-9a-f]{40})/.test(head) && hasBytes(join(folder, "config"));
  return isGitDir ? folder : null;
}

function mainCheckout(commonDir: string): string {
  const isDotGit = basename(commonDir) === ".git";
  if (isDotGit && hasBytes(join(commonDir, "index"))) return dirname(commonDir);
  const files = ["config.worktree", "config"].map((file) => readText(join(commonDir, file)));
  const config = files.join("\n");
  // A submodule's Git directory names its working tree.
  const worktree = /^\s*worktree\s*=\s*"?(.+?)"?\s*$/im.exec(config)?.[1];
  if (worktree) return resolve(commonDir, worktree.replace(/\\(["\\])/g, "$1"));
  return isDotGit && !/^\s*bare\s*=\s*true/im.test(config) ? dirname(commonDir) : commonDir;
}
