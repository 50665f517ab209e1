import { join } from "node:path";
import { expandPath, variable } from "../../config/settings";
import { type AgentLayout, PASSED_VARIABLES, sharedSkills } from "./layout";

export function codexLayout(): AgentLayout {
  const home = expandPath(variable("CODEX_HOME") ?? "~/.codex");
  const settingsFile = join(home, "config.toml");
  return {
    home,
    hooksFile: join(home, "hooks.json"),
    settingsFile,
    skillsFolder: sharedSkills(),
    mcp: {
      file: settingsFile,
      perProject: false,
      path: () => ["mcp_servers", "pigeon"],
      extras: { env_vars: PASSED_VARIABLES },
    },
    hooksOff: [["features", "hooks"], false],
    approvals: [
      "Trust this project when it asks; until then its sandbox is read-only.",
      "Approve Pigeon's hooks with /hooks; until then they do not run.",
    ],
  };
}
