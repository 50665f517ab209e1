#!/usr/bin/env -S bun --no-env-file --config=/dev/null
// The flags keep Bun from loading the .env and bunfig.toml of the project that Pigeon runs in.
const bundle = `${import.meta.dir}/../dist/package/main.cjs`;

// An install from a Git URL has no build.
await import(Bun.file(bundle).size > 0 ? bundle : "../src/main.ts");
