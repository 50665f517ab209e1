import type { CommandDef } from "citty";
import type { Session } from "../../client/session";
import { type Claimed, claimTask } from "../../commands/tasks/claims";
import { MOVE_OPERATIONS } from "../../commands/tasks/move-to";
import { releaseTask } from "../../commands/tasks/moves";
import { taskId } from "../../commands/tasks/rows";
import { invalid } from "../../errors";
import { type Field, type Fields, optional, type Parsed, toggle } from "../../input/fields";
import { duration } from "../../input/time";
import * as values from "../../input/values";
import { MOVES, type MoveName } from "../../model";
import { claimedLines, movedLines } from "../../output/moves";
import type { Screen } from "../../output/screen";
import { notify } from "../../output/stream";
import { headline } from "../../output/tasks";
import { command, type Report } from "../command";
import { idsField, reportOnEach } from "./several";

export const claim = command({
  summary: claimTask.summary,
  examples: [
    "pigeon claim --by codex",
    'pigeon claim 8 --by claude --intent "I know this parser"',
    "pigeon claim --no-overlap --wait",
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
  'pigeon block 8 --note "needs the new schema" --blocked-by 2',
]);

export const release = command({
  summary: releaseTask.summary,
  examples: [
    'pigeon release 8 --by codex --intent "out of my depth"',
    "pigeon release --stale 30m",
    "pigeon release --gone",
  ],
  fields: {
    ...releaseTask.input,
    id: optional(idsField.value, idsField.about),
    stale: optional(duration, "Release every claim idle for this long, such as 30m"),
    gone: optional(toggle, "Release every claim whose session has ended"),
  },
  positional: ["id"],
  async run({ args: { id, stale, gone, force, ...rest }, session }): Promise<Report> {
    if ([id, stale, gone].filter((choice) => choice !== undefined).length !== 1)
      throw invalid("Give one of a task id, --stale and --gone.", "See `pigeon release --help`.");
    if (id) return makeMove(session, "release", { ...rest, id, force });
    const { releaseGone, releaseStale } = await import("../../commands/tasks/release-many");
    const data = await (stale
      ? session.call(releaseStale, { ...rest, stale })
      : session.call(releaseGone, rest));
    const lines = (screen: Screen): string[] =>
      data.tasks.length > 0
        ? data.tasks.flatMap((task) => headline(MOVES.release.past, task, screen))
        : [stale ? `No claim has been idle for ${stale}.` : "No claim's session is known to be gone."];
    return { data, lines };
  },
});

export const submit = moveCommand("submit", ['pigeon submit 8 --by codex --note "@andrew the tests pass"']);

export const done = moveCommand(
  "done",
  ["pigeon done 8", 'pigeon done 8 --by codex --note "merged"', "pigeon done 8 9 10"],
  idsField,
);

export const cancel = moveCommand(
  "cancel",
  ['pigeon cancel 8 --note "no longer needed"', "pigeon cancel 8 --duplicate-of 3"],
  idsField,
);

export const reopen = moveCommand("reopen", [
  'pigeon reopen 8 --note "the empty case still fails"',
  'pigeon reopen 8 --intent "the bug is back"',
]);

function moveCommand(move: MoveName, examples: string[], id: Field = taskId): CommandDef {
  const { summary, input } = MOVE_OPERATIONS[move];
  return command({
    summary,
    examples,
    fields: { ...input, id },
    positional: ["id"],
    run: ({ args, session }) => makeMove(session, move, args),
  });
}

function makeMove(session: Session, move: MoveName, input: Parsed<Fields>): Promise<Report> {
  return reportOnEach({
    session,
    operation: MOVE_OPERATIONS[move],
    args: { ...input, id: [input.id].flat() as values.Ref[] },
    lines: (moved, screen) => movedLines(move, moved, screen),
    onResult: ({ task, overrode }) => overrode && notify(`Task ${task.id} was ${overrode}'s claim.`),
  });
}

function claimReport(data: Claimed): Report {
  return { data, lines: (screen) => claimedLines(data, screen) };
}
