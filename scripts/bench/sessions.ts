import { BINARY, mustRun } from "../scratch";
import { againstFloor } from "./against-floor";
import { seededProject, words } from "./seed";

export async function benchSessions(): Promise<void> {
  const project = seededProject({ done: 100_000, pending: 20 });
  mustRun([BINARY, "handoff", "save", "--by", "codex", "--summary", words(40), "--next", words(8)], project);
  await againstFloor("Sessions, with 100,000 tasks", project, {
    comment: { writes: true, args: () => ["comment", "100001", words(10)] },
    "decision add": { writes: true, args: () => ["decision", "add", words(10)] },
    "handoff save": {
      writes: true,
      args: () => ["handoff", "save", "--by", "claude", "--summary", words(40)],
    },
    brief: { args: () => ["brief", "--by", "codex"] },
  });
}
