import { storeHandoff, type TouchedTask } from "../../commands/handoffs/handoffs";
import type { Commit } from "../../db/schema/commits";
import type { Handoff } from "../../db/schema/handoffs";
import { messageOf } from "../../errors";
import { optional, toggle } from "../../input/fields";
import { shellWord } from "../../lib/shell-word";
import { defineRoutine } from "./routine";

export interface SavedHandoff {
  handoff: Handoff;
  touched: TouchedTask[];
  linked: Commit[];
  /** Why no commits could be linked. The handoff is saved all the same. */
  gitError: string | null;
  resumePrompt: string;
}

export const saveHandoff = defineRoutine({
  name: "saveHandoff",
  summary: "Save a handoff, link new commits and get a resume prompt",
  input: {
    ...storeHandoff.input,
    syncGit: optional(toggle, "false for a checkpoint that skips Git and the report"),
  },
  async run({ client, input: { syncGit = true, ...content } }): Promise<SavedHandoff> {
    const stored = await client.call(storeHandoff, content);
    const { handoff, touched } = stored;
    const saved = {
      ...stored,
      touched: [],
      linked: [],
      gitError: null,
      resumePrompt: resumePrompt(handoff, client.place),
    };
    if (!syncGit) return saved;
    const { syncGitActivity } = await import("./git");
    const git = await syncGitActivity
      .run({ client, input: {} })
      .catch((error: unknown) => ({ gitError: messageOf(error) }));
    return { ...saved, touched, ...git };
  },
});

function resumePrompt({ id, by }: Handoff, place: string): string {
  return [
    `Resume work on the Pigeon queue at ${place}, from handoff ${id}${by ? ` by ${by}` : ""}.`,
    `Call briefMe (or run \`pigeon brief${by ? ` --by ${shellWord(by)}` : ""}\`) first, then take up its next steps.`,
  ].join("\n");
}
