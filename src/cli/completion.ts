import { readdirSync } from "node:fs";
import { type OptionHandler, RootCommand } from "@bomb.sh/tab";
import type { ArgDef, ArgsDef, CommandDef } from "citty";
import { expandPath } from "../config/settings";
import { invalid } from "../errors";
import { choice, optional, required, type Value } from "../input/fields";
import { command, resolved } from "./command";
import { root } from "./root";

const anyWords: Value<string[], string[]> = { form: "list", read: (words) => words };

export const completion = command({
  summary: "Print the completion script for a shell",
  examples: [
    "source <(pigeon completion bash)",
    "source <(pigeon completion zsh)",
    "pigeon completion fish | source",
  ],
  fields: { shell: required(choice(["bash", "zsh", "fish"]), "bash, zsh or fish") },
  positional: ["shell"],
  async run({ args, json }): Promise<null> {
    if (json) throw invalid("A completion script has no JSON form.", "Drop --json.");
    new RootCommand().setup("pigeon", "pigeon", args.shell);
    return null;
  },
});

/** What those scripts call on each press of Tab. */
export const complete = command({
  summary: "List the completions of a command line",
  examples: ["pigeon complete -- list --sta"],
  fields: { words: optional(anyWords, "The words typed so far") },
  positional: ["words"],
  async run({ args: { words = [] } }): Promise<null> {
    const tab = new RootCommand();
    await register(tab, root, [], words.at(-1) ?? "");
    tab.parse(words);
    return null;
  },
});

async function register(
  tab: RootCommand,
  group: CommandDef,
  parents: string[],
  typed: string,
): Promise<void> {
  for (const [name, load] of Object.entries(await resolved(group.subCommands))) {
    const [member, path] = [await resolved(load), [...parents, name]];
    if (member === complete) continue;
    const entry = tab.command(path.join(" "), (await resolved(member.meta)).description ?? "");
    if (member.subCommands) {
      await register(tab, member, path, typed);
      continue;
    }
    for (const [flag, arg] of Object.entries(await resolved<ArgsDef>(member.args))) {
      if (arg.type === "boolean") entry.option(flag, arg.description ?? "");
      else if (arg.type === "string") entry.option(flag, arg.description ?? "", valuesOf(arg, typed));
    }
  }
}

function valuesOf({ valueHint = "" }: ArgDef, typed: string): OptionHandler {
  return (offer) => {
    const choices = valueHint.includes("|") ? valueHint.replace(/,…$/, "").split("|") : [];
    for (const value of valueHint === "path" ? filesLike(typed) : choices) offer(value, "");
  };
}

function filesLike(typed: string): string[] {
  const folder = typed.slice(0, typed.lastIndexOf("/") + 1);
  return readdirSync(expandPath(folder), { withFileTypes: true }).map(
    (entry) => folder + entry.name + (entry.isDirectory() ? "/" : ""),
  );
}
