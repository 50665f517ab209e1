#!/bin/sh
# Installs the programs that the tests drive, where they are missing.
set -eu

missing=""
for pair in chromium:chromium task:taskwarrior zsh:zsh fish:fish git:git perl:perl pgrep:procps; do
  command -v "${pair%%:*}" >/dev/null || missing="$missing ${pair##*:}"
done
[ -f /usr/share/bash-completion/bash_completion ] || missing="$missing bash-completion"
[ -z "${CHROMIUM:-}" ] || missing=$(echo "$missing" | sed 's/ chromium//')
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
  echo "The tests also need:$missing" >&2
  exit 1
fi
sudo=""
[ "$(id -u)" = 0 ] || sudo=sudo
echo "Installing:$missing"
$sudo apt-get update -qq
# shellcheck disable=SC2086 # the list is meant to be split
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
