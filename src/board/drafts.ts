/** What the person has typed and not sent. A browser's own storage belongs to one port, and each run takes another. */

import { dirname, join } from "node:path";
import { placeOf, type Settings } from "../config/settings";
import { makeFolderFor } from "../db/folder";
import { stableUid } from "../db/uid";
import { ifPossible, readText, writeAtomically } from "../lib/file-system";

/** By the name of their form. */
export type Drafts = Record<string, unknown>;

export function readDrafts(settings: Settings): Drafts {
  let drafts: Drafts = {};
  ifPossible(() => {
    drafts = { ...JSON.parse(readText(fileOf(settings))) };
  });
  return drafts;
}

/** Null removes it. */
export function saveDraft(settings: Settings, name: string, draft: unknown): void {
  const drafts = { ...readDrafts(settings), [name]: draft ?? undefined };
  makeFolderFor(fileOf(settings));
  writeAtomically(fileOf(settings), [JSON.stringify(drafts)]);
}

function fileOf(settings: Settings): string {
  return join(dirname(settings.userConfig), "drafts", `${stableUid(placeOf(settings))}.json`);
}
