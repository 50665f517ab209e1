import { briefMe } from "../commands/brief";
import { addDecision, listDecisions } from "../commands/decisions";
import { deleteHandoff, editHandoff, listHandoffs, loadHandoff, storeHandoff } from "../commands/handoffs";
import { addComment, planCard } from "../commands/notes";
import { optional } from "../input/fields";
import { toggle } from "../input/types";
import type { Commit } from "../model";
import { briefLines } from "../output/brief";
import type { Screen } from "../output/screen";
import { decisionList, handoffLines, handoffList } from "../output/sessions";
import { headline } from "../output/tasks";
import { oneLine, printable, wrap } from "../output/text";
import { syncGitActivity } from "../routines/git";
import { saveHandoff } from "../routines/save-handoff";
import { command, group, type Report, simpleCommand } from "./command";

export const brief = command({
  summary: briefMe.summary,
  examples: ["pigeon brief --by codex"],
  fields: briefMe.input,
  async run({ args, session }): Promise<Report> {
    const data = await session.call(briefMe, args);
    const reader = (await session.settings()).by.value;
    return { data, lines: (screen) => briefLines(data, reader, screen) };
  },
});

export const comment = simpleCommand(addComment, {
  examples: ['pigeon comment 8 "Reproduced on Linux only" --by codex'],
  positional: ["id", "text"],
  lines: ({ task }, screen) => headline("Commented on", task, screen),
});

export const plan = simpleCommand(planCard, {
  examples: ['pigeon plan 8 --step "Reproduce it" --step "Fix the parser" --accept "CI passes twice"'],
  positional: ["id"],
  lines: ({ task }, screen) => headline("Planned", task, screen),
});

export const syncGit = command({
  summary: syncGitActivity.summary,
  examples: ["pigeon sync-git"],
  fields: {},
  async run({ session }): Promise<Report> {
    const data = await session.perform(syncGitActivity, {});
    return { data, lines: (screen) => linkLines(data.linked, screen) };
  },
});

const save = command({
  summary: saveHandoff.summary,
  examples: [
    'pigeon handoff save --by codex --summary "Login works" --next "Add a rate limit" --next "Write docs"',
  ],
  fields: { ...storeHandoff.input, noSyncGit: optional(toggle, "A checkpoint: skip Git and the report") },
  async run({ args: { noSyncGit, ...content }, session }): Promise<Report> {
    const data = await session.perform(saveHandoff, { ...content, syncGit: !noSyncGit });
    if (data.gitError) await session.say(`No commits were linked. ${data.gitError}`);
    const lines = (screen: Screen): string[] => [
      `Saved handoff ${data.handoff.id}`,
      ...(data.linked.length > 0 ? linkLines(data.linked, screen) : []),
      ...data.touched.flatMap(({ id, status, title }) =>
        wrap(oneLine(`Touched #${id} ${title} (${status})`), screen.width),
      ),
      "",
      printable(data.resumePrompt),
    ];
    return { data, lines };
  },
});

export const handoff = group("Save and read handoffs between sessions", {
  save,
  list: simpleCommand(listHandoffs, {
    examples: ["pigeon handoff list --limit 5"],
    lines: (data, screen) => handoffList(data.handoffs, screen),
  }),
  show: simpleCommand(loadHandoff, {
    examples: ["pigeon handoff show", "pigeon handoff show 3"],
    positional: ["id"],
    lines: (data, screen) => handoffLines(data.handoff, screen),
  }),
  edit: simpleCommand(editHandoff, {
    examples: ['pigeon handoff edit 3 --next "Ship it" --blocker ""'],
    positional: ["id"],
    lines: (data) => [`Edited handoff ${data.handoff.id}`],
  }),
  delete: simpleCommand(deleteHandoff, {
    examples: ["pigeon handoff delete 3"],
    positional: ["id"],
    lines: (data) => [`Deleted handoff ${data.handoff.id}`],
  }),
});

export const decision = group("Record and list decisions", {
  add: simpleCommand(addDecision, {
    examples: [
      'pigeon decision add "Store tokens hashed" --task 8',
      'pigeon decision add "Use argon2id" --supersedes 1',
    ],
    positional: ["text"],
    lines: (data) => [`Recorded decision ${data.decision.id}`],
  }),
  list: simpleCommand(listDecisions, {
    examples: ["pigeon decision list"],
    lines: (data, screen) => decisionList(data.decisions, screen),
  }),
});

function linkLines(linked: readonly Commit[], screen: Screen): string[] {
  const line = ({ hash, taskId, subject }: Commit): string[] =>
    wrap(oneLine(`Linked ${hash.slice(0, 7)} to #${taskId}: ${subject}`), screen.width);
  return linked.length > 0 ? linked.flatMap(line) : ["No new commits mention a task."];
}
