#!/usr/bin/env bash
# Installs a private Gazebo Ionic from conda-forge, unless it is there already, and prints where it is.
set -euo pipefail
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/bt-bridge/gazebo
if [ ! -f "$prefix/installed" ]; then
  if ! command -v micromamba >/dev/null; then
    echo "Install Gazebo Ionic with its Python bindings, or micromamba so that this script can fetch it." >&2
    exit 2
  fi
  echo "Installing Gazebo Ionic from conda-forge in $prefix. It takes about 3 GB." >&2
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    python=3.11 gz-sim9 gz-transport14-python gz-msgs11-python mesalib >&2
  touch "$prefix/installed"
fi
echo "$prefix"
