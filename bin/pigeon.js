#!/usr/bin/env -S bun --no-env-file --config=/dev/null
// The flags keep Bun from loading the .env and bunfig.toml of the project that Pigeon runs in.

// Bun reads a whole bundle before it starts, and the servers and the Markdown and TOML parsers are most of the code.
const needsAll = process.argv.some((word) => /^(serve|board|mcp|setup|doctor|--file(=.*)?)$/s.test(word));
const bundle = `${import.meta.dir}/../dist/package/${needsAll ? "full" : "core"}.cjs`;

// An install from a Git URL has no build.
require(Bun.file(bundle).size > 0 ? bundle : "../src/main.ts");
