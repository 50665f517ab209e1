import type { Connection } from "../../src/db/connection";
import { newUid } from "../../src/db/uid";
import { againstFloor } from "./against-floor";
import { insert, seededProject, seedTime, words } from "./seed";

const RESOLVED = 100_000;
const OPEN = 10;

export async function benchMessages(): Promise<void> {
  const project = seededProject({ done: 100, pending: 20 }, seedMessages);
  const id = (round: number): string => String(RESOLVED + round + 1);
  await againstFloor("Messages, with 100,000 resolved", project, {
    "message add": { writes: true, args: () => ["message", "add", `@codex ${words(10)}`, "--by", "claude"] },
    "message list": { args: () => ["message", "list"] },
    "message list --unread": { args: () => ["message", "list", "--unread", "--by", "codex"] },
    "status --by": { args: () => ["status", "--by", "codex"] },
    "message ack": { writes: true, args: (round) => ["message", "ack", id(round), "--by", "codex"] },
    "message resolve": { writes: true, args: (round) => ["message", "resolve", id(round)] },
  });
}

function seedMessages(connection: Connection): void {
  for (let id = 1; id <= RESOLVED + OPEN; id++) {
    const [at, body] = [seedTime(id), words(12)];
    const lists = { mentions: '["codex"]', readBy: "[]", announcedTo: "[]" };
    insert(connection, "messages", {
      id,
      uid: newUid(),
      by: "claude",
      body,
      ...lists,
      createdAt: at,
      resolvedAt: id <= RESOLVED ? at : null,
    });
    insert(connection, "events", {
      uid: newUid(),
      at,
      kind: "messaged",
      by: "claude",
      messageId: id,
      text: body,
      changes: "{}",
    });
  }
}
