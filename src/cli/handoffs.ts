import { saveHandoff } from "../client/routines/save-handoff";
import { briefMe } from "../commands/handoffs/brief";
import {
  deleteHandoff,
  editHandoff,
  listHandoffs,
  loadHandoff,
  storeHandoff,
} from "../commands/handoffs/handoffs";
import { optional, toggle } from "../input/fields";
import { briefLines } from "../output/brief";
import { linkLines } from "../output/commits";
import { handoffLines, handoffList } from "../output/handoffs";
import type { Screen } from "../output/screen";
import { notify } from "../output/stream";
import { oneLine, printable, wrap } from "../output/text";
import { command, group, type Report, simpleCommand } from "./command";

export const brief = simpleCommand(briefMe, {
  examples: ["pigeon brief --by codex"],
  lines: (data, screen, { settings }) => briefLines(data, settings.by.value, screen),
});

const save = command({
  summary: saveHandoff.summary,
  examples: [
    'pigeon handoff save --by codex --summary "Login works" --next "Add a rate limit" --next "Write docs"',
  ],
  fields: { ...storeHandoff.input, noSyncGit: optional(toggle, "A checkpoint: skip Git and the report") },
  async run({ args: { noSyncGit, ...content }, session }): Promise<Report> {
    const data = await session.perform(saveHandoff, { ...content, syncGit: !noSyncGit });
    if (data.gitError) notify(`No commits were linked. ${data.gitError}`);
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
