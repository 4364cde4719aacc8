#!/bin/sh
# Installs the packages of a fresh clone, so that npm start, npm test and npm pack need no earlier command.
set -eu

# npm builds a git URL in a temporary clone. With --global it links to that clone, deletes it, and reports success.
case "${npm_config_global:-},${npm_config_install_links:-false},$PWD" in
true,false,*/_cacache/tmp/git-clone*)
  echo "To install bt-bridge globally from a git URL, add the option --install-links." >&2
  exit 1
  ;;
esac

# Without its script rclnodejs is not compiled, which only the ROS node needs.
[ -d node_modules ] || npm ci --global=false --ignore-scripts --include=dev --no-audit --no-fund --loglevel=error >&2
