#!/usr/bin/env -S bun --no-env-file --config=/dev/null
// The flags keep Bun from loading the .env and bunfig.toml of the project that Pigeon runs in.

// Bun reads a whole bundle before it starts, and the three servers are most of the code.
const serves = process.argv.some((word) => word === "serve" || word === "board" || word === "mcp");
const bundle = `${import.meta.dir}/../dist/package/${serves ? "full" : "core"}.cjs`;

// An install from a Git URL has no build.
require(Bun.file(bundle).size > 0 ? bundle : "../src/main.ts");
