import type { CommandDef } from "citty";
import type { Session } from "../../client/session";
import type { Moved } from "../../commands/tasks/apply-move";
import { claimTask } from "../../commands/tasks/claims";
import { MOVE_OPERATIONS } from "../../commands/tasks/move-to";
import { releaseTask } from "../../commands/tasks/moves";
import { invalid } from "../../errors";
import { type Fields, optional, type Parsed, toggle } from "../../input/fields";
import { duration } from "../../input/time";
import * as values from "../../input/values";
import { MOVES, type MoveName } from "../../model";
import type { Screen } from "../../output/screen";
import { notify } from "../../output/stream";
import { headline } from "../../output/tasks";
import { oneLine, wrap } from "../../output/text";
import { command, type Report } from "../command";

export const claim = command({
  summary: claimTask.summary,
  examples: [
    "pigeon claim --by codex",
    'pigeon claim 8 --by claude --intent "I know this parser"',
    "pigeon claim --label docs --order priority --wait --timeout 60000",
  ],
  fields: {
    ...claimTask.input,
    wait: optional(toggle, "Wait until a matching task is ready"),
    timeout: values.timeout,
  },
  positional: ["id"],
  async run({ args: { wait, timeout, ...choice }, session }): Promise<Report> {
    if (!wait) {
      if (timeout !== undefined) throw invalid("--timeout needs --wait.", "Add --wait, or drop --timeout.");
      return claimReport(await session.call(claimTask, choice));
    }
    const { claimWhenReady, giveBack } = await import("../../client/routines/claim-when-ready");
    const data = await session.perform(claimWhenReady, { ...choice, timeout }, session.keepRunning().signal);
    return { ...claimReport(data), undelivered: async () => giveBack(await session.client(), data.task) };
  },
});

export const block = moveCommand("block", [
  'pigeon block 8 --note "needs a registry token" --blocked-by ops',
]);

export const release = command({
  summary: releaseTask.summary,
  examples: ['pigeon release 8 --by codex --intent "out of my depth"', "pigeon release --stale 30m"],
  fields: {
    ...releaseTask.input,
    id: optional(values.ref, releaseTask.input.id.about),
    stale: optional(duration, "Release every claim idle for this long, such as 30m"),
  },
  positional: ["id"],
  async run({ args: { id, stale, force, ...rest }, session }): Promise<Report> {
    if (id !== undefined && stale === undefined) return makeMove(session, "release", { ...rest, id, force });
    if (id !== undefined || stale === undefined)
      throw invalid("Give either a task id or --stale.", "See `pigeon release --help`.");
    const data = await session.call((await import("../../commands/tasks/bulk")).releaseStale, {
      ...rest,
      stale,
    });
    const lines = (screen: Screen): string[] =>
      data.tasks.length > 0
        ? data.tasks.flatMap((task) => headline(MOVES.release.past, task, screen))
        : [`No claim has been idle for ${stale}.`];
    return { data, lines };
  },
});

export const done = moveCommand("done", ["pigeon done 8", 'pigeon done 8 --by codex --note "merged"']);

export const reopen = moveCommand("reopen", ['pigeon reopen 8 --intent "the bug is back"']);

function moveCommand(move: MoveName, examples: string[]): CommandDef {
  const { summary, input: fields } = MOVE_OPERATIONS[move];
  return command({
    summary,
    examples,
    fields,
    positional: ["id"],
    run: ({ args, session }) => makeMove(session, move, args),
  });
}

async function makeMove(session: Session, move: MoveName, input: Parsed<Fields>): Promise<Report> {
  const data = await session.call(MOVE_OPERATIONS[move], input);
  if (data.overrode) notify(`Task ${data.task.id} was ${data.overrode}'s claim.`);
  const lines = (screen: Screen): string[] => [
    ...headline(data.alreadyDone ? "Already done:" : MOVES[move].past, data.task, screen),
    ...(data.freed ?? []).flatMap((task) => headline("Freed", task, screen)),
  ];
  return { data, lines };
}

/** The worker gets the link and the note without a second call. */
function claimReport(data: Moved): Report {
  const { url, note } = data.task;
  const lines = (screen: Screen): string[] => [
    ...headline(MOVES.claim.past, data.task, screen),
    ...(url ? [screen.style.blue(oneLine(url))] : []),
    ...(note ? wrap(note, screen.width) : []),
  ];
  return { data, lines };
}
