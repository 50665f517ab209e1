import { expect } from "bun:test";
import { spawnInTerminal } from "../../scripts/pty";
import { afterTest, eventually, PIGEON } from "./project";

export function inTerminal(p, command, { cols = 100, rows = 30 } = {}) {
  const pty = spawnInTerminal(command, { cwd: p.cwd, env: p.env, cols, rows });
  afterTest(async () => {
    pty.child.kill("SIGKILL");
    await pty.child.exited;
    pty.child.terminal.close();
  });
  const matches = (screen, wanted) =>
    typeof wanted === "string" ? screen.toContain(wanted) : screen.toMatch(wanted);
  const sees = (wanted) => eventually(() => matches(expect(pty.screen()), wanted));
  return {
    ...pty,
    sees,
    loses: (unwanted) => eventually(() => matches(expect(pty.screen()).not, unwanted)),
    async press(keys, wanted) {
      pty.type(keys);
      await sees(wanted);
    },
  };
}

export async function monitorOf(p, flags = [], size = {}) {
  const terminal = inTerminal(p, [...PIGEON, "monitor", ...flags], size);
  await terminal.sees("BROWSE");
  return terminal;
}

export async function shellIn(p, shell = ["bash", "--norc"]) {
  const terminal = inTerminal(p.with({ PS1: "ready> " }), shell);
  await terminal.sees("ready>");
  return terminal;
}
