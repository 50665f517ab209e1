import { version } from "../../package.json";
import { remoteOf } from "../config/settings";
import { diagnose } from "../doctor/diagnose";
import type { Finding } from "../doctor/finding";
import { type Fact, factLines } from "../output/facts";
import type { Screen, Tone } from "../output/screen";
import { pathFacts, remoteFact, settingFacts, shownConfig } from "../output/settings";
import { notify } from "../output/stream";
import { command, type Report } from "./command";

const MARKS: Record<Finding["level"], [mark: string, tone: Tone]> = {
  ok: ["✓", "green"],
  warning: ["!", "yellow"],
  problem: ["✗", "red"],
};

export const doctor = command({
  summary: "Check the queue and its configuration, and say how to fix what is wrong",
  examples: ["pigeon doctor"],
  fields: {},
  async run(): Promise<Report> {
    const { ok, paths, settings, findings } = await diagnose(notify);
    const config = settings && shownConfig(settings);
    const { projectConfig, userConfig } = paths;
    const remote = settings && remoteOf(settings);
    const facts: Fact[] = [
      ["Pigeon", version, `Bun ${Bun.version}`],
      ...pathFacts(paths, remote),
      ...(settings && config ? [remoteFact(settings), ...settingFacts(config)] : []),
    ];
    return {
      data: { ok, version, db: paths.db.value, projectConfig, userConfig, remote, config, findings },
      lines: (screen) => [
        ...factLines(facts, screen),
        "",
        ...factLines(
          findings.flatMap((finding) => findingFacts(finding, screen)),
          screen,
        ),
      ],
      exitCode: ok ? 0 : 1,
    };
  },
});

function findingFacts({ check, level, message, fix }: Finding, screen: Screen): Fact[] {
  const [mark, tone] = MARKS[level];
  const finding: Fact = [`${screen.style[tone](mark)} ${check}`, message];
  return fix ? [finding, ["", `Fix: ${fix}`]] : [finding];
}
