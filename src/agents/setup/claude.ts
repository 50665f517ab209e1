import { join } from "node:path";
import { expandPath, homedir, variable } from "../../config/settings";
import type { AgentLayout } from "./layout";

export function claudeLayout(): AgentLayout {
  const moved = variable("CLAUDE_CONFIG_DIR");
  const home = moved ? expandPath(moved) : join(homedir(), ".claude");
  const settingsFile = join(home, "settings.json");
  return {
    home,
    hooksFile: settingsFile,
    settingsFile,
    skillsFolder: join(home, "skills"),
    mcp: {
      file: join(moved ? home : homedir(), ".claude.json"),
      // The main checkout's entry holds in its worktrees too.
      perProject: true,
      path: (root) => ["projects", root, "mcpServers", "pigeon"],
      extras: { type: "stdio" },
    },
    obstacles: (setting) => [
      setting("disableAllHooks") === true && "disableAllHooks switches the hooks off.",
    ],
    approvals: ["Allow `pigeon` when it first asks to run it."],
  };
}
