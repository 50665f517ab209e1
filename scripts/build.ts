import { existsSync } from "node:fs";
import { join } from "node:path";
import { embeddedPage, MAIN, oneStartUpChunk, singleDrizzle } from "./build-plugins";
import { BINARY, isolatedEnv, mustRun, ROOT, scratchFolder } from "./scratch";

/** Everyday calls, most common first. Their bytecode is laid out together, so less of the file is paged in. */
const TRAINING = [
  ["list"],
  ["show", "1"],
  ["status"],
  ["add", "b", "--note", "c"],
  ["claim"],
  ["done", "1", "--json"],
];

export async function compile(entry: string, outfile: string, bytecodeOrder?: string[]): Promise<void> {
  await Bun.build({
    entrypoints: [entry],
    minify: true,
    bytecode: true,
    format: "esm",
    splitting: true,
    plugins: [embeddedPage, oneStartUpChunk, singleDrizzle],
    compile: {
      outfile,
      // Pigeon runs inside other people's projects.
      autoloadDotenv: false,
      autoloadBunfig: false,
      // A call ends before compiling its code to machine code would pay off.
      jitPolicy: 8,
      ...(bytecodeOrder?.length && { bytecodeOrder }),
    },
  });
}

export async function buildBinary(): Promise<void> {
  await compile(MAIN, BINARY);
  const cwd = scratchFolder();
  const env = { ...isolatedEnv(cwd), PIGEON_BY: "trainer" };
  mustRun([BINARY, "add", "a"], { cwd, env });
  const profiles = TRAINING.map((args, index) => {
    const profile = join(cwd, `${index}.order`);
    mustRun([BINARY, ...args], { cwd, env: { ...env, BUN_BYTECODE_ORDER_OUT: profile } });
    return profile;
  });
  // Bun 1.3 records no profiles.
  await compile(MAIN, BINARY, profiles.filter(existsSync));
}

/** The bundle that `bin/pigeon.js` runs. */
export async function buildPackage(): Promise<void> {
  await Bun.build({
    entrypoints: [MAIN],
    outdir: join(ROOT, "dist", "package"),
    naming: "[name].cjs",
    target: "bun",
    format: "cjs",
    plugins: [embeddedPage, singleDrizzle],
    minify: true,
    bytecode: true,
  });
}

if (import.meta.main) await (process.argv[2] === "binary" ? buildBinary() : buildPackage());
