import { existsSync } from "node:fs";
import { CONFIG_KEY_NAMES, type ConfigKey } from "../config/keys";
import { type Paths, remoteOf, type Settings, type Sourced } from "../config/settings";
import type { Fact } from "./facts";

export type ShownConfig = Record<ConfigKey, Sourced<unknown>>;

/** Every setting with its source, and the token hidden. */
export function shownConfig(settings: Settings): ShownConfig {
  const shown = Object.fromEntries(CONFIG_KEY_NAMES.map((key) => [key, settings[key]])) as ShownConfig;
  return { ...shown, remoteToken: { ...settings.remoteToken, value: settings.remoteToken.value && "(set)" } };
}

export function settingFacts(config: ShownConfig): Fact[] {
  return Object.entries(config).map(([key, setting]) => [
    key,
    [setting.value ?? []].flat().join(", ") || "none",
    originOf(setting),
  ]);
}

export function pathFacts(paths: Paths, remote: string | null): Fact[] {
  const state = (path: string): string | undefined => (existsSync(path) ? undefined : "not created yet");
  return [
    [
      remote ? "Local queue" : "Queue",
      paths.db.value,
      [`from ${paths.db.origin}`, state(paths.db.value)].filter(Boolean).join(", "),
    ],
    ["Project config", paths.projectConfig, state(paths.projectConfig)],
    ["User config", paths.userConfig, state(paths.userConfig)],
  ];
}

export function remoteFact(settings: Settings): Fact {
  const remote = remoteOf(settings);
  if (remote) return ["Remote", remote, originOf(settings.remoteUrl)];
  const ignored = settings.remoteUrl.value;
  return ["Remote", "off", ignored ? `PIGEON_LOCAL_ONLY overrides ${ignored}` : undefined];
}

export function originOf(setting: Sourced<unknown>): string {
  const { source, origin } = setting;
  if (source === "default") return origin;
  if (source === "agent") return `from ${origin}'s environment`;
  return source === "project" || source === "user" ? `${source} config` : `${source} ${origin}`;
}
