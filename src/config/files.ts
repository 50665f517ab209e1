/**
 * The file reads on the start-up path. They use `Bun.file` because loading `node:fs` costs about a
 * quarter of a bare Bun start.
 */

export function hasBytes(path: string): boolean {
  return Bun.file(path).size > 0;
}

/** Empty when the file is missing. */
export async function readText(path: string): Promise<string> {
  return hasBytes(path) ? new TextDecoder().decode(await Bun.file(path).bytes()) : "";
}
