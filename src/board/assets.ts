import { join } from "node:path";

export interface Assets {
  script: string;
  style: string;
}

/** Bundles the page when Pigeon runs from source. A build replaces this module with its result. */
export async function pageAssets(): Promise<Assets> {
  const { outputs } = await Bun.build({
    entrypoints: [join(import.meta.dir, "page", "main.tsx")],
    target: "browser",
    minify: true,
    jsx: { runtime: "automatic", importSource: "preact", development: false },
  });
  const textOf = async (extension: string): Promise<string> =>
    (await outputs.find(({ path }) => path.endsWith(extension))?.text()) ?? "";
  return { script: await textOf(".js"), style: await textOf(".css") };
}
