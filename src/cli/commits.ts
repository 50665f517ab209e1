import { syncGitActivity } from "../client/routines/git";
import { linkLines } from "../output/commits";
import { command, type Report } from "./command";

export const syncGit = command({
  summary: syncGitActivity.summary,
  examples: ["pigeon sync-git"],
  fields: {},
  async run({ session }): Promise<Report> {
    const data = await session.perform(syncGitActivity, {});
    return { data, lines: (screen) => linkLines(data.linked, screen) };
  },
});
