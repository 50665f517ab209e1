import { type Agent, MOST_OVERLAPS } from "../commands/agents/who";
import type { SessionState } from "../commands/sessions";
import { overlapLines } from "./overlaps";
import type { Screen, Tone } from "./screen";
import { bullets, flow, hang, oneLine, wrap } from "./text";
import { when } from "./time";

const TONES: Record<SessionState, Tone> = { running: "green", gone: "magenta", unknown: "dim" };

export function agentLines(agents: readonly Agent[], screen: Screen): string[] {
  const { style, width } = screen;
  const lines = agents.flatMap(({ name, state, session, claims, worktree, branch, lastActiveAt }) => {
    const isShared = agents.some((other) => other.name === name && other.session !== session);
    const facts = [
      isShared && session && `session …${session.slice(-6)}`,
      worktree,
      branch && `on ${branch}`,
      `active ${when(lastActiveAt, screen.now)}`,
    ].flatMap((fact) => (fact ? wrap(oneLine(fact), width).map(style.dim) : []));
    return [
      ...flow([style.bold(oneLine(name)), style[TONES[state]](state), ...facts], "  ", width),
      ...claims.flatMap(({ id, title, status, overlaps = [] }) => [
        ...bullets([oneLine(`#${id} ${title} (${status})`)], "  ", width),
        ...hang("    ", overlapLines(overlaps, { ...screen, width: width - 4 })),
        ...(overlaps.length < MOST_OVERLAPS ? [] : [`    and perhaps more: pigeon show ${id}`]),
      ]),
    ];
  });
  return lines.length > 0 ? lines : ["Nobody is working."];
}
