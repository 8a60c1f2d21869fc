#!/bin/sh
# Installs Claude Code's and Codex's ACP adapters and Gemini CLI, from their makers' npm packages, with the
# Node 22 that they need. None of their install scripts is run. Needs micromamba.
set -eu
packages="@agentclientprotocol/claude-agent-acp@0.117.1 @agentclientprotocol/codex-acp@2.14.1"
packages="$packages @openai/codex@0.177.4 @google/gemini-cli@0.72.0"
home="${SAYWELL_PEERS:-$HOME/.cache/saywell-peers}/coding-agents"

[ "$(cat "$home/version" 2>/dev/null)" = "$packages" ] && exit
rm -rf "$home"
micromamba create --yes --quiet --prefix "$home/node" --override-channels --channel conda-forge nodejs=22
# shellcheck disable=SC2086
PATH="$home/node/bin:$PATH" npm install --silent --prefix "$home" --ignore-scripts --no-audit --no-fund $packages
echo "$packages" >"$home/version"
