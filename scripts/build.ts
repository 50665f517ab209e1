import { cpSync, rmSync } from "node:fs";
import { extname, join } from "node:path";
import { embeddedPage, everydayOnly, MAIN, treeShakenCitty } from "./build-plugins";
import { BINARY, mustRun, ROOT } from "./scratch";

/** Compiles to machine code, which works only for the platform that it runs on. */
export async function compile(entry: string, outfile: string): Promise<void> {
  // Pigeon runs inside other people's projects, so it loads none of their files.
  const options = { outfile, aot: true, trim: true, autoloadDotenv: false, autoloadBunfig: false };
  await Bun.build({
    entrypoints: [entry],
    minify: true,
    format: "esm",
    plugins: [embeddedPage, treeShakenCitty],
    compile: options,
  });
}

export async function buildBinary(): Promise<void> {
  await compile(MAIN, BINARY);
  // The signature that Bun writes on an Intel Mac does not verify.
  if (process.platform === "darwin") mustRun(["codesign", "--force", "--sign", "-", BINARY]);
}

/** Gives the binary that has just been built and tried its name for a release. */
async function nameRelease(): Promise<void> {
  const platform = `${process.platform.replace("win32", "windows")}-${process.arch}`;
  cpSync(BINARY, join(ROOT, "dist", "release", `pigeon-${platform}${extname(BINARY)}`));
}

/** The bundles that `bin/pigeon.js` runs. */
export async function buildPackage(): Promise<void> {
  const outdir = join(ROOT, "dist", "package");
  rmSync(outdir, { recursive: true, force: true });
  for (const [name, plugin] of Object.entries({ core: everydayOnly, full: embeddedPage })) {
    await Bun.build({
      entrypoints: [MAIN],
      outdir,
      naming: `${name}.cjs`,
      target: "bun",
      format: "cjs",
      minify: true,
      bytecode: true,
      plugins: [plugin],
    });
  }
}

if (import.meta.main) {
  const builds: Record<string, () => Promise<void>> = {
    binary: buildBinary,
    package: buildPackage,
    release: nameRelease,
  };
  const build = builds[process.argv[2] ?? ""];
  if (!build) throw new Error(`Name a build: ${Object.keys(builds).join(", ")}.`);
  await build();
}
