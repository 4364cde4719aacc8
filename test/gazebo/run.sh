#!/usr/bin/env bash
# Runs the built node against headless Gazebo, away from every other ROS graph and simulator.
#   run.sh [--nav2] [--speed FACTOR] [vitest arguments]
# --nav2   Use the sourced ROS 2's real Nav2, in place of the navigation double.
# --speed  Simulated seconds per real second, 1 by default. Lower it on a busy machine.
# Pictures and logs go to test/gazebo/output.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd -P)

fail() {
  echo "$1" >&2
  exit 2
}

export GAZEBO_NAVIGATION=double GAZEBO_SPEED=1 GAZEBO_OUTPUT=$here/output
while true; do
  case ${1:-} in
  --nav2) GAZEBO_NAVIGATION=nav2 && shift ;;
  --speed)
    [[ ${2:-} =~ ^[0-9]*\.?[0-9]+$ && $2 =~ [1-9] ]] || fail "--speed needs a number above 0, such as 0.5."
    GAZEBO_SPEED=$2 && shift 2
    ;;
  *) break ;;
  esac
done
if [ "$GAZEBO_NAVIGATION" = nav2 ] && ! ros2 pkg prefix nav2_bringup >/dev/null 2>&1; then
  fail "--nav2 needs a sourced ROS 2 that has nav2_bringup."
fi

# with-gazebo.sh puts these back, because Gazebo's Python and libraries need not be those of ROS.
export GAZEBO_PATH=$PATH GAZEBO_LIBRARY_PATH=${LD_LIBRARY_PATH:-} GAZEBO_PYTHONPATH=${PYTHONPATH:-}
if ! { gz sim --force-version 9 --help && python3 -c 'import gz.transport14, gz.msgs11'; } >/dev/null 2>&1; then
  prefix=$("$here/install-gazebo.sh")
  GAZEBO_PATH=$prefix/bin:$PATH GAZEBO_LIBRARY_PATH='' GAZEBO_PYTHONPATH=''
  # The lidar and the camera render in software.
  export __EGL_VENDOR_LIBRARY_DIRS=$prefix/share/glvnd/egl_vendor.d
fi

export GZ_IP=127.0.0.1 GZ_PARTITION=bt_bridge_$$
unset GZ_RELAY
mkdir -p "$GAZEBO_OUTPUT"
exec "$here/../ros/run.sh" --exec node_modules/.bin/vitest run --config test/gazebo/vitest.config.ts "$@"
