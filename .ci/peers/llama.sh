#!/bin/sh
# Installs llama.cpp's server for tests/agent/model/test_llama_server.py. Needs micromamba.
set -eu

version=9222
prefix="${SAYWELL_PEERS:-$HOME/.cache/saywell-peers}/llama"
installed="$prefix/.installed-$version"

[ -e "$installed" ] && exit
rm -rf "$prefix"
micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    "llama.cpp=$version=cpu*"
touch "$installed"
