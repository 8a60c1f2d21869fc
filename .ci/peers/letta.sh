#!/bin/sh
# Installs Letta's App Server for the tests, in an environment of its own. Needs uv.
set -eu
version=0.34.12
home="${SAYWELL_PEERS:-$HOME/.cache/saywell-peers}/letta"

[ "$(cat "$home/version" 2>/dev/null)" = "$version" ] && exit
uv venv --quiet --no-project --clear --python 3.11 "$home"
uv pip install --quiet --python "$home/bin/python" "letta==$version"
echo "$version" >"$home/version"
