#!/bin/sh
# Copies what a staged bt_bridge needs in order to run, which leaves out its compiler and test tools.
# Usage: install-app.sh STAGED DEST
set -eu
staged=${1:?usage: install-app.sh STAGED DEST}
dest=${2:?usage: install-app.sh STAGED DEST}

rm -rf "$dest"
mkdir -p "$dest"
cd "$staged"
cp -R package.json package-lock.json dist config node_modules "$dest"
touch "$dest/COLCON_IGNORE"
cd "$dest"
npm prune --omit=dev --ignore-scripts --offline --no-audit --no-fund
