#!/bin/sh
# Installs the dependencies and runs a command under the pinned Bun, fetched from npm.
set -eu
exec npx --yes --package=bun@1.5.0 -- sh -c 'bun install --frozen-lockfile --silent && exec "$@"' sh "$@"
