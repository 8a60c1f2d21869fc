#!/bin/sh
# Installs Ollama for tests/agent/model/test_ollama.py. Needs micromamba.
set -eu

version=0.24.0
prefix="${SAYWELL_PEERS:-$HOME/.cache/saywell-peers}/ollama"
installed="$prefix/.installed-$version"

[ -e "$installed" ] && exit
rm -rf "$prefix"
micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    "ollama=$version=cpu*"
touch "$installed"
