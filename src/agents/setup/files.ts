/** Works out the new text of one of an agent's files, and writes it. */

import fs from "node:fs";
import { basename, dirname } from "node:path";
import skill from "../../../skills/pigeon/SKILL.md" with { type: "text" };
import { stableUid } from "../../db/uid";
import { messageOf } from "../../errors";
import { ifPossible, isLinkedElsewhere, readText, writeAtomically } from "../../lib/file-system";
import { applyEntries, type Edited, type Entry } from "./entries";
import { type Format, JSON_FORMAT, TOML_FORMAT } from "./formats";

export interface FileChange extends Edited {
  path: string;
}

export interface LeftAlone {
  path: string;
  why: string;
}

const BOM = "\ufeff";
const MARK = /\n<!-- Written by `pigeon setup`, which leaves it alone once it is edited: \w+ -->\n$/;

export function formatOf(path: string): Format {
  return path.endsWith(".toml") ? TOML_FORMAT : JSON_FORMAT;
}

export function editSettings(path: string, entries: readonly Entry[]): FileChange | LeftAlone {
  try {
    const stored = storedText(path);
    const bom = stored.startsWith(BOM) ? BOM : "";
    const { text, changes } = applyEntries(stored.slice(bom.length), formatOf(path), entries);
    return { path, changes, text: /^\s*(\{\s*\})?\s*$/.test(text) ? "" : bom + text };
  } catch (error) {
    return { path, why: messageOf(error) };
  }
}

export function editSkill(path: string, wanted: boolean): FileChange | null {
  const [stored, text] = [readText(path), wanted ? marked(skill) : ""];
  if (stored === text || (stored && stored !== marked(stored.replace(MARK, "")))) return null;
  return { path, text, changes: [`${!wanted ? "remove" : stored ? "update" : "add"} the skill`] };
}

function marked(text: string): string {
  return `${text}\n<!-- Written by \`pigeon setup\`, which leaves it alone once it is edited: ${stableUid(text)} -->\n`;
}

/** A file that is left with nothing goes, unless it is a link into somebody's dotfiles. */
export function writeChange({ path, text }: FileChange): void {
  if (!text && !isLinkedElsewhere(path)) {
    fs.rmSync(path, { force: true });
    ifPossible(() => basename(dirname(path)) === "pigeon" && fs.rmdirSync(dirname(path)));
    return;
  }
  const mode = fs.statSync(path, { throwIfNoEntry: false })?.mode;
  fs.mkdirSync(dirname(path), { recursive: true });
  writeAtomically(path, [text || (path.endsWith(".json") ? "{}\n" : "")]);
  if (mode !== undefined) fs.chmodSync(path, mode);
}

function storedText(path: string): string {
  return fs.existsSync(path)
    ? new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(path))
    : "";
}
