import { join } from "node:path";
import { PigeonError } from "../errors";
import { canonical, hasBytes, identityOf, temporaryFolder } from "../lib/file-system";
import type { Connection } from "./connection";

/** Notices when the files under a connection go, since SQLite would write on into the void. */
export class Lease {
  /** SQLite keeps its log beside the file that a link leads to. */
  readonly log: string;
  readonly #files: string[];
  readonly #identities: (string | undefined)[];

  constructor(
    readonly path: string,
    readonly connection: Connection,
    /** The identity that the file had before it was opened. */
    readonly identity: string | undefined,
  ) {
    const real = canonical(path);
    this.log = `${real}-wal`;
    this.#files = [path, this.log, `${real}-shm`];
    this.#identities = [identity, ...this.#files.slice(1).map(identityOf)];
  }

  get held(): boolean {
    return (
      hasBytes(this.path) && this.#files.every((file, index) => identityOf(file) === this.#identities[index])
    );
  }

  /** The open connection may be all that is left of the queue, so its content is saved first. */
  rescue(): PigeonError {
    const copy = join(temporaryFolder("rescued"), "pigeon.db");
    this.connection.sqlite.run("vacuum into ?", [copy]);
    return new PigeonError(
      "storage",
      `${this.path} was deleted or replaced while in use. Its content was saved to ${copy}.`,
      `\`pigeon db merge --from ${copy} --apply\` brings it back; \`pigeon init\` starts afresh.`,
    );
  }
}
