#!/bin/sh
# Installs whisper.cpp's server for the tests, in an environment of its own. Needs micromamba.
set -eu
version=1.8.3
home="${SAYWELL_PEERS:-$HOME/.cache/saywell-peers}/whisper"

[ "$(cat "$home/version" 2>/dev/null)" = "$version" ] && exit
rm -rf "$home"
micromamba create --quiet --yes --prefix "$home" --override-channels --channel conda-forge "whisper.cpp=$version"
echo "$version" >"$home/version"
