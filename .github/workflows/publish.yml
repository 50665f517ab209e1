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

  publish:
    needs: test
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
      - name: Build the binaries
        run: |
          sh scripts/with-bun.sh bun run build:release
          cd dist/release
          sha256sum pigeon-* > SHA256SUMS
      - name: Publish to npm
        run: npm publish
      - name: Create the GitHub release
        run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
