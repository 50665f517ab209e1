name: Publish

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  # A binary can only be compiled on the platform that it is for.
  binaries:
    strategy:
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm, macos-15-intel, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Build the binary and do the main job with it
        shell: bash
        run: sh scripts/with-bun.sh bun run build:release
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.runner }}
          path: dist/release/*

  publish:
    needs: [test, binaries]
    runs-on: ubuntu-latest
    permissions:
      contents: write
      # npm's trusted publishing signs in with this workflow's identity, so there is no token to store.
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Check that the tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(node --print "require('./package.json').version")"
      - uses: actions/download-artifact@v4
        with:
          pattern: binary-*
          merge-multiple: true
          path: dist/release
      - name: List the checksums
        working-directory: dist/release
        run: sha256sum pigeon-* > SHA256SUMS
      - name: Publish to npm
        run: npm publish
      - name: Create the GitHub release
        run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
