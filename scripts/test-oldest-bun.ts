import { join } from "node:path";
import { buildPackage } from "./build";
import { bunRelease, OLDEST_BUN } from "./bun-releases";
import { ROOT } from "./scratch";

/** Runs the named test files, or all of them, against the package on the oldest Bun that it supports. */
await buildPackage();
const pigeon = [
  join(bunRelease(OLDEST_BUN), "bun"),
  "--no-env-file",
  "--config=/dev/null",
  join(ROOT, "bin", "pigeon.js"),
];
const { exitCode } = Bun.spawnSync([process.execPath, "test", ...process.argv.slice(2)], {
  cwd: ROOT,
  env: { ...process.env, PIGEON_UNDER_TEST: pigeon.join(" ") },
  stdio: ["inherit", "inherit", "inherit"],
});
process.exit(exitCode ?? 1);
