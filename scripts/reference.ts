import { join } from "node:path";
import type { CommandDef, Resolvable, SubCommandsDef } from "citty";
import { resolved } from "../src/cli/command";
import { SECTIONS } from "../src/cli/root";
import { buildBinary } from "./build";
import { BINARY, mustRun, ROOT } from "./scratch";

export const REFERENCE = join(ROOT, "docs", "commands.md");

/** The command reference, from the binary's own `--help`. */
export async function commandReference(): Promise<string> {
  const parts = ["# Commands", "Generated from `--help` by `bun run docs`."];
  for (const [heading, commands] of Object.entries(SECTIONS)) {
    parts.push(`## ${heading}`);
    for (const { path } of await leaves(commands)) {
      const help = mustRun([BINARY, ...path, "--help"], { env: { COLUMNS: "100" } });
      parts.push(`### pigeon ${path.join(" ")}`, `\`\`\`text\n${help}\`\`\``);
    }
  }
  return `${parts.join("\n\n")}\n`;
}

/** Each runnable command, with the words that name it. */
export async function leaves(
  commands: Resolvable<SubCommandsDef> | undefined,
  parents: string[] = [],
): Promise<{ path: string[]; command: CommandDef }[]> {
  const members = Object.entries(await resolved(commands)).map(async ([name, load]) => {
    const [command, path] = [await resolved(load), [...parents, name]];
    return command.subCommands ? leaves(command.subCommands, path) : [{ path, command }];
  });
  return (await Promise.all(members)).flat();
}

if (import.meta.main) {
  await buildBinary();
  await Bun.write(REFERENCE, await commandReference());
}
