#!/bin/sh
# Installs OpenCode for the tests, from its makers' npm package of the one binary. Needs npm.
set -eu
version=1.19.5
home="${SAYWELL_PEERS:-$HOME/.cache/saywell-peers}/opencode"

[ "$(cat "$home/version" 2>/dev/null)" = "$version" ] && exit
package="opencode-$(node -p 'process.platform + "-" + process.arch')"
mkdir -p "$home"
npm install --silent --prefix "$home" --ignore-scripts --no-audit --no-fund "$package@$version"
ln -sf "node_modules/$package/bin/opencode" "$home/opencode"
echo "$version" >"$home/version"
