import { statSync } from "node:fs";
import { join } from "node:path";
import { PigeonError } from "../errors";
import { temporaryFolder } from "../lib/file-system";
import type { Connection } from "./connection";

/** Notices when the file under a long-lived connection goes, since SQLite would write on into the void. */
export class Lease {
  readonly #inode: number | undefined;

  constructor(readonly path: string) {
    this.#inode = inodeOf(path);
  }

  get held(): boolean {
    return inodeOf(this.path) === this.#inode;
  }

  /** The open connection may be all that is left of the queue, so its content is saved first. */
  rescue(connection: Connection): PigeonError {
    const copy = join(temporaryFolder("rescued"), "pigeon.db");
    connection.sqlite.run("vacuum into ?", [copy]);
    return new PigeonError(
      "storage",
      `${this.path} was deleted or replaced while in use. Its content was saved to ${copy}.`,
      `\`pigeon db merge --from ${copy} --apply\` brings it back; \`pigeon init\` starts afresh.`,
    );
  }
}

function inodeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino;
}
