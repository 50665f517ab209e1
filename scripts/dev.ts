import { mkdirSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { ROOT } from "./scratch";

/** Runs Pigeon from source on a temporary queue and config, which last until the system clears them. */
const sandbox = join(tmpdir(), `pigeon-dev-${userInfo().username}-${Bun.hash(ROOT).toString(36)}`);
mkdirSync(sandbox, { recursive: true, mode: 0o700 });

const { exitCode } = Bun.spawnSync(
  [process.execPath, join(ROOT, "src", "main.ts"), ...process.argv.slice(2)],
  {
    stdio: ["inherit", "inherit", "inherit"],
    env: {
      ...process.env,
      PIGEON_DB: join(sandbox, "pigeon.db"),
      XDG_CONFIG_HOME: join(sandbox, "config"),
      PIGEON_LOCAL_ONLY: "1",
    },
  },
);
process.exit(exitCode ?? 1);
