#!/bin/sh
# Fetches Parakeet (2.5 GB) into the model cache. No test does that by itself.
set -eu
SAYWELL_HOME="$(mktemp -d)"
export SAYWELL_HOME
trap 'rm -r "$SAYWELL_HOME"' EXIT
uv run --no-sync saywell download parakeet
