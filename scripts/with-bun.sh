#!/bin/sh
# Installs the dependencies and runs a command under the pinned Bun, fetched from npm.
set -eu
# npm 12 runs a package's install script only if it is allowed by name, and Bun's script puts its binary in place.
exec npx --yes --allow-scripts=bun --package=bun@1.5.0 -- sh -c 'bun install --frozen-lockfile --silent && exec "$@"' sh "$@"
