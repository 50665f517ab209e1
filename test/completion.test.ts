import { setDefaultTimeout, test } from "bun:test";
import { dirname } from "node:path";
import { BINARY } from "../scripts/scratch";
import { project, TIMEOUT_MS } from "./support/project";
import { inTerminal } from "./support/terminal";

setDefaultTimeout(TIMEOUT_MS);

const SHELLS = {
  bash: [
    ["bash", "--norc"],
    ". /usr/share/bash-completion/bash_completion; source <(pigeon completion bash)",
  ],
  zsh: [["zsh", "-f"], "autoload -U compinit; compinit -u; source <(pigeon completion zsh)"],
  fish: [["fish", "--no-config"], "pigeon completion fish | source"],
};

test.each(Object.keys(SHELLS))("Tab completes commands, flags, values and files in %s", async (name) => {
  const [shell, setUp] = SHELLS[name];
  const p = project();
  p.write("roadmap.md", "");
  const terminal = inTerminal(p.with({ PATH: `${dirname(BINARY)}:${p.env.PATH}` }), shell);
  // Newer shells ask the terminal what it is, and wait for the answer.
  terminal.emulator.onData(terminal.type);
  await terminal.press(`${setUp}; echo set''up\r`, "setup");
  for (const [typed, completed] of [
    ["pigeon hando", "pigeon handoff "],
    ["pigeon message res", "pigeon message resolve "],
    ["pigeon list --claimed", "pigeon list --claimed-by"],
    ["pigeon add --priority ur", "pigeon add --priority urgent"],
    ["pigeon list --status bl", "pigeon list --status blocked"],
    ["pigeon add --file road", "pigeon add --file roadmap.md"],
  ]) {
    // The marker shows that the shell completed the word, and is not merely suggesting it.
    await terminal.press(`${typed}\t@`, new RegExp(`${completed} ?@`));
    terminal.type("\x15");
  }
});
