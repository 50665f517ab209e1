import { and, eq, min } from "drizzle-orm";
import { builder } from "../db/builder";
import { among, insertRow, selectRows, updateRow } from "../db/rows";
import { commits } from "../db/schema/sessions";
import { tasks } from "../db/schema/tasks";
import { stableUid } from "../db/uid";
import { required, type ValueType } from "../input/fields";
import { readCommitHash, title } from "../input/values";
import type { Commit } from "../model";
import { defineOperation } from "./operation";
import { recordEvent } from "./record";

/** A commit as the caller's Git shows it. */
export interface SeenCommit {
  hash: string;
  /** The same before and after a rebase. */
  identity: string;
  author: string;
  authoredAt: string;
  subject: string;
  tasks: number[];
}

const seenCommits: ValueType<SeenCommit[], SeenCommit[]> = {
  form: "commits",
  placeholder: "",
  read: (list) =>
    list.map((commit) => ({
      ...commit,
      hash: readCommitHash(commit.hash),
      author: title.read(commit.author),
      subject: title.read(commit.subject),
    })),
};

export const linkCommits = defineOperation({
  name: "linkCommits",
  summary: "Link commits to the tasks that they mention",
  writes: true,
  input: { commits: required(seenCommits, "The commits, oldest first") },
  run({ input, ...context }): { linked: Commit[] } {
    const { db, now } = context;
    const linked: Commit[] = [];
    for (const { identity, tasks: ids, ...commit } of input.commits) {
      for (const task of selectRows(db, tasks, { where: among(tasks.id, ids) })) {
        // Git keeps whole seconds.
        if (commit.authoredAt.slice(0, 19) < task.createdAt.slice(0, 19)) continue;
        const uid = stableUid(`${task.uid} ${identity}`);
        const [known] = selectRows(db, commits, {
          where: and(eq(commits.taskId, task.id), eq(commits.uid, uid)),
        });
        if (known) {
          if (known.hash !== commit.hash) updateRow(db, commits, known.id, { hash: commit.hash });
          continue;
        }
        linked.push(insertRow(db, commits, { ...commit, uid, taskId: task.id }));
        // The work was done when it was committed, however much later it is linked.
        if (commit.authoredAt > task.updatedAt && commit.authoredAt <= now)
          updateRow(db, tasks, task.id, { updatedAt: commit.authoredAt });
        recordEvent({ ...context, kind: "committed", author: {}, taskId: task.id, text: commit.subject });
      }
    }
    return { linked };
  },
});

export const oldestTaskTime = defineOperation({
  name: "oldestTaskTime",
  summary: "When the oldest task was created; no earlier commit can be linked",
  writes: false,
  input: {},
  run({ db }): { createdAt: string | null } {
    return (
      builder(db)
        .select({ createdAt: min(tasks.createdAt) })
        .from(tasks)
        .get() ?? { createdAt: null }
    );
  },
});
