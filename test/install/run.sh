#!/usr/bin/env bash
# Installs the checkout in each way that docs/install.md describes, then tests the copies with no network.
# Usage: run.sh [--launch | --distro NAME]. It uses the same ROS 2 as test/ros/run.sh.
# --launch adds the tests of `ros2 launch`. They need a sourced ROS 2, since the private one has no ros2 command.
set -euo pipefail
suites=(npm.spec colcon.spec)
if [ "${1:-}" = --launch ]; then
  ros2 launch --help >/dev/null 2>&1 || { echo "--launch needs a sourced ROS 2 that has ros2 launch." >&2 && exit 2; }
  suites+=(launch.spec) && shift
fi
checkout=$(cd "$(dirname "$0")/../.." && pwd -P)
ros_run=("$checkout/test/ros/run.sh" "$@" --exec)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Under npm run, the checkout's own compiler is on the PATH, and would hide an install that lacks one.
PATH=$(tr : '\n' <<<"$PATH" | grep -v /node_modules/ | paste -sd:)
export npm_config_audit=false npm_config_fund=false npm_config_prefer_offline=true
source=$scratch/workspace/src/bt_bridge
tarball=$scratch/bt-bridge.tgz

# Runs a function in a subshell, and keeps its output for the tests, or for the reader if it fails.
step() {
  local started=$SECONDS
  ("$1") >"$scratch/$1.log" 2>&1 &
  wait $! || { cat "$scratch/$1.log" >&2 && exit 1; }
  echo "$1: $((SECONDS - started)) s"
}

# shellcheck source=/dev/null
with_ros() { . "$scratch/ros.env"; }
without_ros() { unset ROS_DISTRO AMENT_PREFIX_PATH; }

new_project() {
  mkdir "$scratch/$1"
  cd "$scratch/$1"
  echo '{ "type": "module" }' >package.json
}

# What a clone would hold if every change were committed.
copy_checkout() {
  mkdir -p "$source"
  cd "$checkout"
  git ls-files -z --cached --others --exclude-standard | tar --null -T - --ignore-failed-read -c | tar -xC "$source"
  cd "$source"
  git init
  git add .
  git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -m "Working tree"
}

# The ROS tests have compiled rclnodejs's addon by the script that colcon calls, so the first build starts with theirs.
borrow_ros() {
  # shellcheck disable=SC2016
  "${ros_run[@]}" bash -ec '
    for name in $(compgen -e | grep -E "^ROS_(DISTRO|.*VERSION)$|PATH$"); do
      printf "export %s=%q\n" "$name" "${!name}"
    done >"$0/ros.env"
    mkdir -p "$0/app"
    cp -R --parents .staged node_modules/.staged-build_addon node_modules/rclnodejs/build "$0/app"' "$scratch"
}

# This also leaves node_modules in the folder that colcon then crawls.
npm_start() {
  without_ros
  cd "$source"
  npm start -- open
}

npm_pack() {
  without_ros
  cd "$source"
  mv "$(npm pack --silent)" "$tarball"
}

tarball_in_project() {
  without_ros
  new_project tarball-project
  npm install "$tarball"
}

git_in_project() {
  without_ros
  new_project git-project
  npm install "git+file://$source"
}

tarball_global() {
  without_ros
  npm install --global --prefix "$scratch/global" "$tarball"
}

# Does what the node then says to do. Nothing is borrowed here: without a prebuilt addon, npm compiles one.
add_ros_to_global() {
  with_ros
  cd "$scratch"
  { global/bin/bt-bridge run navigate.xml 2>&1 || true; } | grep -o 'npm install .*' | sh -ex
}

# colcon_build NAME [OPTION]. The staged app moves from one build to the next, so no install can lean on its build.
colcon_build() {
  with_ros
  cd "$scratch/workspace"
  mkdir -p build/bt_bridge
  mv "$scratch/app" build/bt_bridge
  colcon build --event-handlers console_direct+ --install-base "$scratch/$1" "${@:2}"
  mv build/bt_bridge/app "$scratch"
}

colcon_plain() {
  colcon_build plain
}

colcon_again() {
  colcon_build plain
  rm -r build
}

colcon_merge() {
  colcon_build merge --merge-install
  rm -r build
}

colcon_symlink() {
  colcon_build symlink --symlink-install
  rm -r "$scratch/app"
}

steps() {
  for name in "$@"; do step "$name"; done
}

steps copy_checkout borrow_ros npm_start npm_pack
steps colcon_plain colcon_again colcon_merge colcon_symlink &
colcon=$!
steps tarball_in_project git_in_project tarball_global add_ros_to_global
wait "$colcon"
BT_BRIDGE_INSTALLS=$scratch "${ros_run[@]}" node_modules/.bin/vitest run --config test/install/vitest.config.ts \
  "${suites[@]}"
