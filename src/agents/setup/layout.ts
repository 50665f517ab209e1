import { join } from "node:path";
import { CONFIG_KEYS } from "../../config/keys";
import { homedir } from "../../config/settings";
import type { KeyPath } from "./formats";

/** Where one agent keeps what `setup` gives it. All of it is the user's own, so that it holds in every worktree. */
export interface AgentLayout {
  /** Its folder, which also shows that it is installed. */
  home: string;
  hooksFile: string;
  /** The file with its sandbox's settings. */
  settingsFile: string;
  skillsFolder: string;
  mcp: {
    file: string;
    /** Whether it takes an entry for each project, in place of one for all. */
    perProject: boolean;
    path: (root: string) => KeyPath;
    /** What the entry needs besides the command. */
    extras: object;
  };
  /** Whether it loads a JSON file that has comments. */
  allowsComments?: true;
  /** Settings of the person's that keep Pigeon's from working. `setting` reads `settingsFile`. */
  obstacles(setting: (...path: KeyPath) => unknown, folder: string): (string | false)[];
  /** What the person must still do. */
  approvals: string[];
}

/** Named, never written out: an agent that filters its servers' environment would otherwise drop them. */
export const PASSED_VARIABLES = [
  ...Object.values(CONFIG_KEYS).map(({ variable }) => variable),
  ...["PIGEON_DB", "PIGEON_LOCAL_ONLY", "PIGEON_WORKTREE_LOCAL", "XDG_CONFIG_HOME"],
];

/** Codex and Gemini CLI both read it. */
export function sharedSkills(): string {
  return join(homedir(), ".agents", "skills");
}
