#!/bin/sh
# Builds bt_bridge for the sourced ROS 2 in a folder of its own. CMake, the Dockerfile and the ROS tests all call it.
# Usage: stage.sh DEST. The program is then DEST/dist/cli/main.js.
# A second run repeats only the slow steps whose inputs have changed.
set -eu
dest=${1:?usage: stage.sh DEST}
checkout=$(cd "$(dirname "$0")/.." && pwd -P)
rclnodejs=node_modules/rclnodejs

fail() {
  echo "stage.sh: $1" >&2
  exit 1
}

# step NAME INPUTS: calls the function NAME, unless it last succeeded with the same inputs.
step() {
  inputs=$(echo "$2" | cksum)
  [ "$(cat "node_modules/.staged-$1" 2>/dev/null)" != "$inputs" ] || return 0
  rm -f "node_modules/.staged-$1"
  "$1"
  echo "$inputs" >"node_modules/.staged-$1"
}

# npm drops an optional package whose install script fails, and hides why, so that script is a step of its own.
install_packages() {
  # The addon takes minutes to compile, so it outlives a change of the lock file.
  rm -rf kept && mkdir kept
  [ ! -f node_modules/.staged-build_addon ] || mv node_modules/.staged-build_addon $rclnodejs/build kept/ 2>/dev/null || true
  npm ci --ignore-scripts --include=dev --include=optional --no-audit --no-fund
  [ -d $rclnodejs ] || fail "npm did not install rclnodejs. Is its registry in reach?"
  [ ! -d kept/build ] || { mv kept/build $rclnodejs/ && mv kept/.staged-build_addon node_modules/; }
  rm -rf kept
}

build_addon() {
  npm run --prefix $rclnodejs --ignore-scripts install
}

# The generator exits with 0 whatever happens, so its output is the evidence.
generate_messages() {
  node $rclnodejs/scripts/generate_messages.cjs
  node -e 'new (require(process.argv[1]))()' "./$rclnodejs/generated/rcl_interfaces/rcl_interfaces__msg__Log.js" ||
    fail "rclnodejs did not generate its messages. The cause is above."
  node -e 'import("rclnodejs")' || fail "rclnodejs does not load. The cause is above."
}

if [ -z "${ROS_DISTRO:-}" ] || [ -z "${AMENT_PREFIX_PATH:-}" ]; then
  fail "ROS 2 is not sourced. Run: source /opt/ros/<distro>/setup.bash"
fi
node -e 'process.exit(process.versions.node.localeCompare("20.20.2", "en", { numeric: true }) < 0 ? 1 : 0)' 2>/dev/null ||
  fail "this needs Node.js 20.20.2 or later, and found $(node --version 2>/dev/null || echo none). See docs/install.md."
mkdir -p "$dest"
cd "$dest"
[ -e .staged ] || [ -z "$(ls -A)" ] || fail "$dest holds files that this script did not put there. Name a new folder."
touch .staged COLCON_IGNORE

rm -rf dist tsconfig.source.json
for entry in package.json package-lock.json tsconfig.json src config launch scripts; do
  rm -rf "$entry"
  [ ! -e "$checkout/$entry" ] || cp -R "$checkout/$entry" .
done

step install_packages "$(cat package-lock.json)"
step build_addon "$ROS_DISTRO $(command -v ros2) $(grep '"version"' $rclnodejs/package.json)"
# bt_bridge reads interface files as it runs. Only rclnodejs's own services use generated code.
step generate_messages "$(cat node_modules/.staged-build_addon)"

# Checking types is CI's job, and takes most of a build's time.
mv tsconfig.json tsconfig.source.json
echo '{ "extends": "./tsconfig.source.json", "compilerOptions": { "noCheck": true, "declaration": false } }' >tsconfig.json
npm run --silent build
