#!/bin/sh
# Fetches Kokoro (326 MB) into the model cache, and its voices from its makers' npm package. Needs npm.
set -eu
version=1.2.1
home="${SAYWELL_PEERS:-$HOME/.cache/saywell-peers}/kokoro"

if [ "$(cat "$home/version" 2>/dev/null)" != "$version" ]; then
  mkdir -p "$home"
  packed="$home/$(npm pack --silent --pack-destination "$home" "kokoro-js@$version")"
  tar -xzf "$packed" -C "$home" --strip-components 1 package/voices
  rm "$packed"
  echo "$version" >"$home/version"
fi

SAYWELL_HOME="$(mktemp -d)"
export SAYWELL_HOME
trap 'rm -r "$SAYWELL_HOME"' EXIT
uv run --no-sync saywell download "$home/voices/af_heart.bin"
