import { deepStrictEqual } from "node:assert";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildBinary, buildPackage } from "./build";
import { BINARY, isolatedEnv, mustRun, ROOT, scratchFolder } from "./scratch";

/** Does the main job with `pigeon` in a new project whose .env and bunfig.toml must go unread. */
function proveMainJob(route: string, pigeon: string[]): void {
  const cwd = scratchFolder();
  const options = { cwd, env: isolatedEnv(cwd) };
  mustRun(["git", "init", "--quiet"], options);
  writeFileSync(join(cwd, ".env"), "PIGEON_BY=from-dotenv\n");
  writeFileSync(join(cwd, "bunfig.toml"), 'preload = ["./preload.js"]\n');
  writeFileSync(join(cwd, "preload.js"), "process.exit(99);\n");
  const run = (...args: string[]): Record<string, unknown> =>
    JSON.parse(mustRun([...pigeon, ...args, "--json"], options));

  deepStrictEqual(run("whoami").by, null);
  run("add", "Try Pigeon");
  run("claim", "--by", "smoke");
  run("done", "1", "--by", "smoke");
  deepStrictEqual(run("status").counts, { pending: 0, claimed: 0, blocked: 0, done: 1 });
  console.log(`ok  ${route}`);
}

await buildBinary();
await buildPackage();
proveMainJob("binary", [BINARY]);
proveMainJob("package", [join(ROOT, "bin", "pigeon.js")]);
