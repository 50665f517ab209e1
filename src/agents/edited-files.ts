import { resolve } from "node:path";
import { insideProject, projectTop } from "../config/project-paths";
import { PATH_LIMITS, pathForFile } from "../input/paths";
import { isRecord } from "../lib/collections";

export type HookEvent = Record<string, unknown>;

/** Claude Code's tools that change a file, and Gemini CLI's. */
const EDITING_TOOLS = ["Edit", "MultiEdit", "Write", "NotebookEdit", "replace", "write_file"];
/** Codex edits by a patch, which it gives to a tool of that name or to its shell. */
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** The project's files that a tool call has changed. What any other shell command changes cannot be told. */
export function editedFiles(event: HookEvent): string[] {
  const named = namedFiles(event);
  if (named.length === 0) return [];
  const top = projectTop();
  return named
    .flatMap((file) => insideProject(resolve(file), top) ?? [])
    .filter((file) => file.length <= PATH_LIMITS.path && !/^(\.$|!|\.(git|pigeon)\/)/.test(file))
    .map(pathForFile)
    .slice(0, PATH_LIMITS.paths);
}

function namedFiles({
  hook_event_name: moment,
  tool_name: tool,
  tool_input: input,
  tool_response: response,
}: HookEvent): string[] {
  const hasFailed = moment === "PostToolUseFailure" || (isRecord(response) && response.error);
  if (!isRecord(input) || hasFailed) return [];
  const file = input.file_path ?? input.notebook_path;
  if (EDITING_TOOLS.includes(String(tool))) return typeof file === "string" ? [file] : [];
  const command = String(input.command);
  const isPatch = tool === "apply_patch" || /^\s*apply_patch\b/.test(command);
  return isPatch ? Array.from(command.matchAll(PATCHED_FILE), ([, name = ""]) => name.trim()) : [];
}
