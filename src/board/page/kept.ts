/** Drafts, and the person's name. The tab's own copy outlasts a reload, and the board's a restart. */

import type { Drafts } from "../drafts";
import { sendDraft } from "./api";

const kept = new Map<string, unknown>();
const unsaved = new Set<string>();
let saving = Promise.resolve();

export function startKeeping(drafts: Drafts): void {
  for (const [name, draft] of Object.entries(drafts)) kept.set(name, draft);
  for (const [name, json] of Object.entries<string>(sessionStorage)) keep(name, JSON.parse(json));
}

export function keptAs<T>(name: string): T | undefined {
  return (kept.get(name) ?? undefined) as T | undefined;
}

/** Null forgets it. */
export function keep(name: string, draft: unknown): void {
  kept.set(name, draft);
  sessionStorage.setItem(name, JSON.stringify(draft));
  unsaved.add(name);
  sendUnsaved();
}

/** What cannot be sent now stays for when the board is back. */
export function sendUnsaved(): void {
  const send = async (): Promise<void> => {
    for (const name of unsaved) {
      const draft = kept.get(name);
      await sendDraft(name, draft);
      if (kept.get(name) !== draft) continue;
      unsaved.delete(name);
      sessionStorage.removeItem(name);
    }
  };
  saving = saving.then(send).catch(() => {});
}
