/** The things that Pigeon keeps in an agent's settings, and how a file is brought to have or to lack them. */

import { isRecord, unique } from "../../lib/collections";
import { type Format, type KeyPath, valueAt } from "./formats";

export interface Entry {
  /** For the report, such as "the Stop hook". */
  what: string;
  wanted: boolean;
  /** Where the file has it now, perhaps out of date or more than once. */
  find(root: unknown): KeyPath[];
  isCurrent(found: unknown): boolean;
  /** Where to add it, and what. */
  addition(root: unknown): [KeyPath, unknown];
}

export interface Edited {
  text: string;
  changes: string[];
}

export function hookEntry(options: {
  event: string;
  command: string;
  ending: string;
  wanted: boolean;
}): Entry {
  const { event, command, ending, wanted } = options;
  const groups = ["hooks", event];
  const commandOf = (hook: unknown): string => String(valueAt(hook, ["command"]));
  // From wherever Pigeon was then, but not as part of a longer command of the person's.
  const isOurs = (found: string): boolean =>
    found.endsWith(ending) && !/[;&|]/.test(found.replace(/'[^']*'/g, ""));
  return {
    what: `the ${event} hook, ${command}`,
    wanted,
    find: (root) =>
      itemsAt(root, groups)
        .flatMap((group) => itemsAt(root, [...group, "hooks"]))
        .filter((hook) => isOurs(commandOf(valueAt(root, hook)))),
    isCurrent: (hook) => commandOf(hook) === command,
    addition: (root) => [
      [...groups, itemsAt(root, groups).length],
      { hooks: [{ type: "command", command }] },
    ],
  };
}

export function listEntry({ list, item, wanted }: { list: KeyPath; item: string; wanted: boolean }): Entry {
  return {
    what: `${item} in ${list.join(".")}`,
    wanted,
    find: (root) => itemsAt(root, list).filter((path) => valueAt(root, path) === item),
    isCurrent: () => true,
    addition: (root) => [[...list, itemsAt(root, list).length], item],
  };
}

/** One for each of Pigeon's keys, so that those which the person has added outlast an update. */
export function serverEntries({
  path,
  server,
  wanted,
}: {
  path: KeyPath;
  server: unknown;
  wanted: boolean;
}): Entry[] {
  if (wanted && isRecord(server))
    return Object.entries(server).flatMap(([key, value]) =>
      serverEntries({ path: [...path, key], server: value, wanted }),
    );
  const isCurrent = (found: unknown): boolean =>
    path.at(-1) === "env_vars" && Array.isArray(found)
      ? [server].flat().every((name) => found.includes(name))
      : Bun.deepEquals(found, server);
  return [
    {
      what: "the MCP server pigeon",
      wanted,
      find: (root) => (valueAt(root, path) === undefined ? [] : [path]),
      isCurrent,
      addition: () => [path, server],
    },
  ];
}

/** Throws if the text cannot be parsed, or has something else where a list or table should be. */
export function applyEntries(original: string, format: Format, entries: readonly Entry[]): Edited {
  let text = original;
  const changes: string[] = [];
  if (!isRecord(format.parse(text))) throw new Error("it does not hold an object");
  for (const { what, wanted, find, isCurrent, addition } of entries) {
    const root = format.parse(text);
    const found = find(root);
    const kept = wanted ? found.find((path) => isCurrent(valueAt(root, path))) : undefined;
    for (const path of found.filter((other) => other !== kept).reverse())
      text = removeWithHolders(text, format, path);
    if (wanted && !kept) text = format.add(text, ...addition(format.parse(text)));
    if (found.length !== (kept ? 1 : 0) || wanted !== Boolean(kept))
      changes.push(`${!wanted ? "remove" : found.length > 0 ? "update" : "add"} ${what}`);
  }
  format.parse(text);
  return { text, changes: unique(changes) };
}

/** A list or table that this leaves empty goes too. */
function removeWithHolders(text: string, format: Format, path: KeyPath): string {
  const edited = format.remove(text, path);
  const holder = path.slice(0, -1);
  const rest = valueAt(format.parse(edited), holder);
  if (holder.length === 0 || Object.keys(rest ?? {}).some((key) => key !== "matcher")) return edited;
  // An implicit TOML table has gone with its last key.
  if (rest === undefined) return edited;
  const pruned = removeWithHolders(edited, format, holder);
  return commentMarks(pruned) === commentMarks(edited) ? pruned : edited;
}

/** Enough to notice that an empty holder had a comment in it. */
function commentMarks(text: string): number {
  return text.match(/\/\/|\/\*|#/g)?.length ?? 0;
}

function itemsAt(root: unknown, list: KeyPath): KeyPath[] {
  const items = valueAt(root, list) ?? [];
  if (!Array.isArray(items)) throw new Error(`${list.join(".")} is not a list`);
  return items.map((_, index) => [...list, index]);
}
