import { join } from "node:path";
import { expandPath, variable } from "../../config/settings";
import { recordFrom } from "../../lib/collections";
import { type AgentLayout, PASSED_VARIABLES, sharedSkills } from "./layout";

export function geminiLayout(): AgentLayout {
  const home = join(expandPath(variable("GEMINI_CLI_HOME") ?? "~"), ".gemini");
  const settingsFile = join(home, "settings.json");
  const env = recordFrom(PASSED_VARIABLES, (name) => `$${name}`);
  return {
    home,
    hooksFile: settingsFile,
    settingsFile,
    skillsFolder: variable("GEMINI_CLI_HOME") ? join(home, "skills") : sharedSkills(),
    mcp: { file: settingsFile, perProject: false, path: () => ["mcpServers", "pigeon"], extras: { env } },
    allowsComments: true,
    obstacles: (setting) => [
      setting("hooksConfig", "enabled") === false && "hooksConfig.enabled switches the hooks off.",
    ],
    approvals: ["Trust this folder when it asks, and allow `pigeon` when it first asks to run it."],
  };
}
