#!/bin/sh
# Runs a command with the Gazebo that run.sh found, and keeps its logs and caches out of the user's home.
export PATH="$GAZEBO_PATH" LD_LIBRARY_PATH="$GAZEBO_LIBRARY_PATH" PYTHONPATH="$GAZEBO_PYTHONPATH" HOME="$BT_BRIDGE_APP"
exec "$@"
