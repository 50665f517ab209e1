import { and, eq, min } from "drizzle-orm";
import * as z from "zod/mini";
import { type Commit, commits } from "../../db/schema/commits";
import { tasks } from "../../db/schema/tasks";
import { stableUid } from "../../db/uid";
import { required, type Value } from "../../input/fields";
import { expected, looseRecord, parse } from "../../input/schema";
import { time } from "../../input/time";
import * as values from "../../input/values";
import { recordEvent } from "../events/record";
import { defineOperation } from "../operation";
import { tasksById } from "../tasks/rows";

/** A commit as the caller's Git shows it. */
const seenCommit = looseRecord({
  // Its identity is the same before and after a rebase.
  needed: {
    hash: values.commitHash,
    identity: values.anyText,
    author: values.title,
    authoredAt: time,
    subject: values.title,
    tasks: z.array(z.int(), expected("a list of ids")),
  },
  optional: {},
});
const seenList = z.array(seenCommit, expected("a list of commits"));
const seenCommits: Value<SeenCommit[], SeenCommit[]> = {
  form: seenList,
  read: (list) => parse(seenList, list),
};

export type SeenCommit = z.output<typeof seenCommit>;

export const linkCommits = defineOperation({
  name: "linkCommits",
  summary: "Link commits to the tasks that they mention",
  writes: true,
  input: { commits: required(seenCommits, "The commits, oldest first") },
  run({ input, ...context }): { linked: Commit[] } {
    const { db, now } = context;
    const linked: Commit[] = [];
    for (const { identity, tasks: ids, ...commit } of input.commits) {
      for (const task of tasksById({ ...context, ids })) {
        // Git keeps whole seconds.
        if (commit.authoredAt.slice(0, 19) < task.createdAt.slice(0, 19)) continue;
        const uid = stableUid(`${task.uid} ${identity}`);
        const known = db
          .select()
          .from(commits)
          .where(and(eq(commits.taskId, task.id), eq(commits.uid, uid)))
          .get();
        if (known) {
          if (known.hash !== commit.hash)
            db.update(commits).set({ hash: commit.hash }).where(eq(commits.id, known.id)).run();
          continue;
        }
        linked.push(
          db
            .insert(commits)
            .values({ ...commit, uid, taskId: task.id })
            .returning()
            .get(),
        );
        // The work was done when it was committed, however much later it is linked.
        if (commit.authoredAt > task.updatedAt && commit.authoredAt <= now)
          db.update(tasks).set({ updatedAt: commit.authoredAt }).where(eq(tasks.id, task.id)).run();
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
      db
        .select({ createdAt: min(tasks.createdAt) })
        .from(tasks)
        .get() ?? { createdAt: null }
    );
  },
});
