#!/usr/bin/env bash
# Tests the built node against a Nav2 that is already running. It drives that robot.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd -P)

refuse() {
  cat >&2 <<USAGE
$1

Usage: npm run test:nav2 -- [--sim-time] [--namespace NAME] X1 Y1 X2 Y2
THIS MOVES THE ROBOT, back and forth between two points of its map, in metres. They must be at least 4 m apart, with
a clear straight line between them. One test kills the node mid-drive, and the robot drives on until the restart.
USAGE
  exit 2
}

export NAV2_SIM_TIME=false NAV2_NAMESPACE=/
numbers=()
while [ $# -gt 0 ]; do
  case $1 in
  --sim-time) NAV2_SIM_TIME=true ;;
  --namespace)
    [ $# -gt 1 ] || refuse "--namespace needs a name."
    NAV2_NAMESPACE=/${2#/} && shift
    ;;
  *)
    [[ $1 =~ ^-?(0|[1-9][0-9]*)(\.[0-9]+)?$ ]] || refuse "\"$1\" is neither an option nor a number such as -0.5."
    numbers+=("$1")
    ;;
  esac
  shift
done
[ ${#numbers[@]} = 4 ] || refuse "Name the two points."
awk '{ exit ($3 - $1) ^ 2 + ($4 - $2) ^ 2 < 16 }' <<<"${numbers[*]}" || refuse "The points are less than 4 m apart."
[ -n "${AMENT_PREFIX_PATH:-}" ] || refuse "ROS 2 is not sourced. Run: source /opt/ros/<distro>/setup.bash"
NAV2_ENDS=$(printf '[{"x": %s, "y": %s}, {"x": %s, "y": %s}]' "${numbers[@]}")
export NAV2_ENDS ROS_AUTOMATIC_DISCOVERY_RANGE=${ROS_AUTOMATIC_DISCOVERY_RANGE:-LOCALHOST}

# The ROS tests' runner builds the node, but would run it on a graph of its own. So keep its copy, and run that here.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/bt-bridge
mkdir -p "$cache"
copy=$(mktemp -d "$cache/nav2-XXXXXX")
trap 'rm -rf "$copy"' EXIT
"$here/../ros/run.sh" --exec cp -al . "$copy"
cd "$copy"
echo "Driving the robot in domain ${ROS_DOMAIN_ID:-0}, with discovery range $ROS_AUTOMATIC_DISCOVERY_RANGE." >&2
node_modules/.bin/vitest run --config test/nav2/vitest.config.ts
