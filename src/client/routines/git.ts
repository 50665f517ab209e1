import type { Client } from "../../commands/client";
import { linkCommits, oldestTaskTime, type SeenCommit } from "../../commands/commits/commits";
import { commitMentions } from "../../commands/tasks/mentions";
import { findRepository } from "../../config/discover";
import type { Commit } from "../../db/schema/commits";
import { stableUid } from "../../db/uid";
import { messageOf, PigeonError } from "../../errors";
import { LIMITS } from "../../input/values";
import { clip } from "../../lib/clip";
import { batchesOf } from "../../lib/collections";
import type { Task } from "../../model";
import { defineRoutine } from "./routine";

/** Small enough for one request to a server. */
const BATCH = 250;
const LOG = [
  ...["git", "log", "--branches", "--ignore-missing", "HEAD", "--extended-regexp", "--grep=#[0-9]"],
  ...["--no-show-signature", "--no-notes", "--encoding=UTF-8", "-z", "--format=%H%n%at%n%an%n%ae%n%B"],
];

export const syncGitActivity = defineRoutine({
  name: "syncGitActivity",
  summary: "Link the commits that mention #N to their tasks",
  input: {},
  run: async ({ client }) => ({ linked: await link(client, await mentioningCommits()) }),
});

/** Its reviewer judges by the commits, which only the submitter's checkout may have. It is submitted even with no Git. */
export async function linkForReview(client: Client, { id, createdAt }: Task): Promise<void> {
  try {
    const seen = await mentioningCommits(`--since=${createdAt.slice(0, 19)}Z`);
    await link(
      client,
      seen.filter(({ tasks }) => tasks.includes(id)),
    );
  } catch {}
}

async function link(client: Client, seen: readonly SeenCommit[]): Promise<Commit[]> {
  const { createdAt } = seen.length > 0 ? await client.call(oldestTaskTime, {}) : { createdAt: null };
  const recent = seen.filter(({ authoredAt }) => createdAt && authoredAt >= createdAt.slice(0, 19));
  const linked: Commit[] = [];
  for (const commits of batchesOf(recent, BATCH))
    linked.push(...(await client.call(linkCommits, { commits })).linked);
  return linked;
}

/** Oldest first. Of a commit and its rebased copies, only the newest copy. */
async function mentioningCommits(...limits: string[]): Promise<SeenCommit[]> {
  const commits = new Map<string, SeenCommit>();
  for (const entry of (await gitLog(limits)).split("\0")) {
    const [hash = "", seconds, author = "", email, ...lines] = entry.split("\n");
    const message = lines.join("\n").trim();
    const tasks = commitMentions(message);
    const identity = stableUid(`${seconds} ${email} ${message}`);
    if (tasks.length === 0 || commits.has(identity)) continue;
    const authoredAt = new Date(Number(seconds) * 1000).toISOString();
    const [subject = ""] = message.split("\n");
    commits.set(identity, {
      hash,
      identity,
      author: clip(author || "unknown", LIMITS.name),
      authoredAt,
      subject: clip(subject, LIMITS.title),
      tasks,
    });
  }
  return [...commits.values()].reverse();
}

async function gitLog(limits: readonly string[]): Promise<string> {
  const failure = (cause: string): PigeonError =>
    new PigeonError(
      "git",
      `Cannot read Git's history: ${cause}.`,
      "Run it inside a Git repository, with `git` on the PATH.",
    );
  if (!findRepository(process.cwd())) throw failure("this is not a Git repository");
  try {
    const git = Bun.spawn([...LOG, ...limits, "--"], { stderr: "pipe" });
    const [log, complaint, exitCode] = await Promise.all([
      new Response(git.stdout).text(),
      new Response(git.stderr).text(),
      git.exited,
    ]);
    if (exitCode !== 0) throw new Error(complaint.trim());
    return log;
  } catch (error) {
    throw failure(messageOf(error));
  }
}
