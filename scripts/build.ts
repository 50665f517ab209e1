import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { embeddedPage, MAIN, oneStartUpChunk, singleDrizzle, withoutServers } from "./build-plugins";
import { BINARY, isolatedEnv, mustRun, ROOT, scratchFolder } from "./scratch";

const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "windows-x64"] as const;

/** Everyday calls, most common first. Their bytecode is laid out together, so less of the file is paged in. */
const TRAINING = [
  ["list"],
  ["show", "1"],
  ["status"],
  ["add", "b", "--note", "c", "--labels", "d"],
  ["claim"],
  ["done", "1", "--json"],
  ["message", "add", "@a b"],
  ["message", "list"],
  ["brief"],
];

export async function compile(entry: string, options: Bun.CompileBuildOptions): Promise<void> {
  await Bun.build({
    entrypoints: [entry],
    minify: true,
    bytecode: true,
    format: "esm",
    splitting: true,
    plugins: [embeddedPage, oneStartUpChunk, singleDrizzle],
    compile: {
      // Pigeon runs inside other people's projects.
      autoloadDotenv: false,
      autoloadBunfig: false,
      // A call ends before compiling its code to machine code would pay off.
      jitPolicy: 8,
      ...options,
    },
  });
}

export async function buildBinary(): Promise<void> {
  await compile(MAIN, { outfile: BINARY, ...(await trainedLayout()) });
}

/** The bundles that `bin/pigeon.js` runs. */
export async function buildPackage(): Promise<void> {
  const outdir = join(ROOT, "dist", "package");
  rmSync(outdir, { recursive: true, force: true });
  for (const [name, plugin] of Object.entries({ core: withoutServers, full: embeddedPage })) {
    const plugins = [plugin, singleDrizzle];
    await Bun.build({
      entrypoints: [MAIN],
      outdir,
      naming: `${name}.cjs`,
      target: "bun",
      format: "cjs",
      minify: true,
      bytecode: true,
      plugins,
    });
  }
}

async function buildRelease(): Promise<void> {
  const layout = await trainedLayout();
  for (const platform of PLATFORMS) {
    await compile(MAIN, {
      outfile: join(ROOT, "dist", "release", `pigeon-${platform}`),
      target: `bun-${platform}`,
      ...layout,
    });
  }
}

async function trainedLayout(): Promise<Bun.CompileBuildOptions> {
  const cwd = scratchFolder();
  const outfile = join(cwd, "untrained");
  const env = { ...isolatedEnv(cwd), PIGEON_BY: "trainer" };
  await compile(MAIN, { outfile });
  mustRun([outfile, "add", "a"], { cwd, env });
  const profiles = TRAINING.map((args, index) => {
    const profile = join(cwd, `${index}.order`);
    mustRun([outfile, ...args], { cwd, env: { ...env, BUN_BYTECODE_ORDER_OUT: profile } });
    return profile;
  });
  rmSync(outfile, { force: true });
  // Bun 1.3 records no profiles.
  return profiles.every(existsSync) ? { bytecodeOrder: profiles } : {};
}

if (import.meta.main) {
  const builds: Record<string, () => Promise<void>> = {
    binary: buildBinary,
    package: buildPackage,
    release: buildRelease,
  };
  const build = builds[process.argv[2] ?? ""];
  if (!build) throw new Error(`Name a build: ${Object.keys(builds).join(", ")}.`);
  await build();
}
