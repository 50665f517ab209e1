import { type CommandDef, renderUsage } from "citty";
import { type Screen, UNSTYLED } from "../output/screen";
import { hang, pad, section, wrap } from "../output/text";
import { type Report, resolved } from "./command";
import { root, SECTIONS } from "./root";

type Entry = readonly [term: string, meaning: string];
/** A heading with lines to copy, or with terms and their meanings. */
type Section = readonly [heading: string, body: readonly (string | Entry)[]];

const MAX_TERM = 24;

export async function helpReport(cmd: CommandDef, usage: string): Promise<Report> {
  const { description } = await resolved(cmd.meta);
  const sections: Section[] = [
    ["EXAMPLES", await examplesOf(cmd)],
    ...(await (cmd.subCommands ? groupSections : commandSections)(cmd, usage)),
  ];
  const lines = (screen: Screen): string[] => [
    ...wrap(`${description}.`, screen.width),
    ...sections.flatMap((part) => sectionLines(part, screen)),
  ];
  const help = lines(UNSTYLED).join("\n");
  return { data: { help }, lines };
}

export function sectionLines([heading, body]: Section, screen: Screen): string[] {
  const fits = (term: string): boolean => term.length <= Math.min(MAX_TERM, screen.width - 40);
  const termWidth =
    Math.max(0, ...body.map((item) => (typeof item !== "string" && fits(item[0]) ? item[0].length : 0))) + 4;
  const lines = body.flatMap((item) => {
    if (typeof item === "string") return `  ${item}`;
    const term = `  ${screen.style.cyan(item[0])}`;
    const meaning = wrap(item[1], screen.width - termWidth - 2);
    return fits(item[0])
      ? hang(pad(term, termWidth), meaning)
      : [term, ...hang(" ".repeat(Math.max(6, termWidth)), meaning)];
  });
  return section(heading, lines, screen.style);
}

/** A group that has none of its own shows the first of each member's. */
async function examplesOf(cmd: CommandDef): Promise<string[]> {
  const { examples } = await resolved(cmd.meta);
  if (examples) return examples;
  const members = await Promise.all(Object.values(await resolved(cmd.subCommands)).map(resolved));
  return (await Promise.all(members.map(examplesOf))).flatMap((lines) => lines.slice(0, 1));
}

async function groupSections(group: CommandDef, usage: string): Promise<Section[]> {
  const sections: Section[] = [["USAGE", [`${usage} <command> [OPTIONS]`, `${usage} <command> --help`]]];
  for (const [heading, commands] of Object.entries(
    group === root ? SECTIONS : { Commands: await resolved(group.subCommands) },
  )) {
    const entries = Object.entries(commands).map(
      async ([name, member]): Promise<Entry> => [
        name,
        (await resolved((await resolved(member)).meta)).description ?? "",
      ],
    );
    sections.push([heading.toUpperCase(), await Promise.all(entries)]);
  }
  return sections;
}

/** citty writes the usage; it is laid out again because citty neither wraps nor notices a pipe. */
async function commandSections(cmd: CommandDef, usage: string): Promise<Section[]> {
  const sections: [string, (string | Entry)[]][] = [];
  const [, ...lines] = Bun.stripANSI(await renderUsage({ ...cmd, meta: { name: usage } })).split("\n");
  for (const line of lines.filter(Boolean)) {
    const [, heading, rest = ""] = /^([A-Z]+)(.*)/.exec(line) ?? [];
    const [term = "", meaning = ""] = line.trim().split(/ {2,}/);
    if (heading) sections.push([heading, rest.trim() ? [rest.trim()] : []]);
    else sections.at(-1)?.[1].push([term.replace("=<", " <"), meaning]);
  }
  return sections;
}
