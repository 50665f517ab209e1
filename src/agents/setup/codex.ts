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
    obstacles(setting, folder): (string | false)[] {
      const profile = setting("default_permissions");
      const isShutOut =
        typeof profile === "string" && setting("permissions", profile, "filesystem", folder) !== "write";
      return [
        setting("features", "hooks") === false && "features.hooks switches the hooks off.",
        isShutOut &&
          `With default_permissions set, Codex ignores writable_roots. In a profile of your own, add "${folder}" = "write" under [permissions.NAME.filesystem].`,
      ];
    },
    approvals: [
      "Trust this project when it asks; until then its sandbox is read-only.",
      "Approve Pigeon's hooks with /hooks; until then they do not run.",
    ],
  };
}
