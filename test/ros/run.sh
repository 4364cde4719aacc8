#!/usr/bin/env bash
# Runs the ROS tests, or any command, on a staged copy of the checkout and away from every other ROS graph.
#   run.sh [--distro NAME] [vitest arguments]
#   run.sh [--distro NAME] --exec COMMAND...
# It uses the sourced ROS 2. With none, or with --distro, it installs a private one under ~/.cache/bt-bridge.
# The command starts in the copy, $BT_BRIDGE_APP, which is deleted afterwards; $BT_BRIDGE_CHECKOUT is the original.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd -P)
export BT_BRIDGE_CHECKOUT=${here%/test/ros}

distro=
if [ "${1:-}" = --distro ]; then
  distro=${2:?--distro needs a name, such as jazzy}
  shift 2
elif [ -z "${AMENT_PREFIX_PATH:-}" ]; then
  distro=jazzy
fi
if [ "${1:-}" = --exec ]; then
  shift
else
  set -- node_modules/.bin/vitest run --project ros "$@"
fi

cache=${XDG_CACHE_HOME:-$HOME/.cache}/bt-bridge/${distro:-$ROS_DISTRO-$(cksum <<<"$AMENT_PREFIX_PATH" | cut -d' ' -f1)}
mkdir -p "$cache/runs"

# Shows a step's output only if it fails.
quietly() {
  "$@" >"$cache/step.log" 2>&1 9>&- || { cat "$cache/step.log" >&2 && exit 1; }
}

use_private_ros() {
  if ! cmp -s "$here/wheels/$distro.txt" "$cache/ros/wheels.txt"; then
    echo "Installing ROS 2 $distro in $cache. The first run takes some minutes." >&2
    quietly "$here/install-ros.sh" "$distro" "$cache/ros"
  fi
  unset PYTHONPATH
  # shellcheck source=/dev/null
  . "$cache/ros/env.sh"
}

# Builds those packages of interfaces/ that this ROS lacks, and puts them on its paths.
use_test_interfaces() {
  local package prefix prefixes missing=() overlay=$cache/interfaces inputs changes
  IFS=: read -ra prefixes <<<"$AMENT_PREFIX_PATH"
  for package in "$here"/interfaces/*/; do
    for prefix in "${prefixes[@]}"; do
      [ ! -e "$prefix/share/ament_index/resource_index/packages/$(basename "$package")" ] || continue 2
    done
    missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  # The packages are written as Jazzy has them, and a patch holds what another distro changes.
  changes=$here/interfaces/$ROS_DISTRO.patch
  [ -f "$changes" ] || changes=/dev/null
  inputs=$(find "${missing[@]}" -type f | sort | xargs -d '\n' cat "$changes" | cksum)
  if [ "$(cat "$overlay/inputs" 2>/dev/null)" != "$inputs" ]; then
    echo "Building the test interfaces." >&2
    rm -rf "$overlay/src" && mkdir -p "$overlay/src" && cp -Rp "$here/interfaces/interfaces.cmake" "${missing[@]}" "$overlay/src"
    [ ! -d "$overlay/src/nav2_msgs" ] || quietly patch -p1 -d "$overlay/src" -i "$changes"
    # Left to colcon, make would use one core as soon as anything else is running.
    quietly env -C "$overlay" MAKEFLAGS="-j$(nproc)" colcon build --merge-install --cmake-args -DBUILD_TESTING=OFF
    echo "$inputs" >"$overlay/inputs"
  fi
  export AMENT_PREFIX_PATH=$overlay/install:$AMENT_PREFIX_PATH CMAKE_PREFIX_PATH=$overlay/install:${CMAKE_PREFIX_PATH:-}
  export LD_LIBRARY_PATH=$overlay/install/lib:$LD_LIBRARY_PATH
  PYTHONPATH=$(find "$overlay/install" -type d -name '*-packages' -prune | paste -sd:)${PYTHONPATH:+:$PYTHONPATH}
  export PYTHONPATH
}

# One run at a time prepares the cache. Each then works on hard links, which later staging replaces but never edits.
exec 9>"$cache/lock"
flock 9
[ -z "$distro" ] || use_private_ros
use_test_interfaces
[ -d "$cache/app" ] || echo "Installing packages and building rclnodejs." >&2
quietly "$BT_BRIDGE_CHECKOUT/scripts/stage.sh" "$cache/app"
run=$(mktemp -d "$cache/runs/XXXXXX")
trap 'rm -rf "$run"' EXIT
export BT_BRIDGE_APP=$run/app
cp -al "$cache/app" "$BT_BRIDGE_APP"
exec 9>&-
cp -R "$BT_BRIDGE_CHECKOUT"/{test,vitest.config.ts} "$BT_BRIDGE_APP"
cd "$BT_BRIDGE_APP"

export ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST ROS_DOMAIN_ID=$((1 + $$ % 100)) ROS_LOG_DIR=$run/log
unset ROS_STATIC_PEERS ROS_DISCOVERY_SERVER
if unshare --net --mount ip link set lo up 2>/dev/null; then
  # A killed node leaves its shared memory behind, so the run has its own.
  unshare --net --mount sh -c 'ip link set lo up && mount -t tmpfs tmpfs /dev/shm && exec "$@"' sh "$@"
else
  "$@"
fi
