#!/bin/sh
# Copies what a staged bt_bridge needs in order to run, which leaves out its compiler and test tools.
# Usage: install-app.sh STAGED DEST. DEST stands beside the package's installed config folder.
set -eu
staged=${1:?usage: install-app.sh STAGED DEST}
dest=${2:?usage: install-app.sh STAGED DEST}

mkdir -p "$dest/bin"
cd "$dest"
rm -rf dist
cp -R "$staged/package.json" "$staged/dist" .
# One copy of the trees, so that under --symlink-install an edit needs no build.
ln -sfn ../config config
ln -sf "$(node -p process.execPath)" bin/node

# stage.sh leaves a stamp for each step that changes node_modules.
stamps=$(cat "$staged"/node_modules/.staged-*)
if [ "$(cat node_modules/.installed 2>/dev/null)" != "$stamps" ]; then
  rm -rf node_modules
  cp -R "$staged/package-lock.json" "$staged/node_modules" .
  npm prune --omit=dev --include=optional --ignore-scripts --offline --no-audit --no-fund
  echo "$stamps" >node_modules/.installed
fi
