FROM node:20.20.2-bookworm-slim AS node

FROM ros:jazzy AS base
# Everything else in package.xml comes with the image. nav2_bt_navigator holds the navigator's default trees.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ros-jazzy-bond ros-jazzy-nav2-common ros-jazzy-nav2-msgs \
    ros-jazzy-nav2-bt-navigator ros-jazzy-rmw-cyclonedds-cpp \
  && rm -rf /var/lib/apt/lists/*
COPY --from=node /usr/local/bin/node /usr/local/bin/node

FROM base AS build
SHELL ["/bin/bash", "-c"]
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm \
  && ln -s ../lib/node_modules/npm/bin/npx-cli.js /usr/local/bin/npx
WORKDIR /workspace
COPY . src/bt_bridge
# rclnodejs ships its addon built for Jazzy on Ubuntu 24.04, so nothing is compiled.
RUN source /opt/ros/jazzy/setup.bash && colcon build --merge-install --install-base /opt/bt_bridge

FROM base
COPY --from=build /opt/bt_bridge /opt/bt_bridge
COPY scripts/entrypoint.sh /entrypoint.sh
# Recordings go to .ros. A volume that is mounted there takes its owner from this folder.
RUN useradd --create-home --uid 10001 robot && install -d -o robot -g robot /home/robot/.ros
USER 10001
WORKDIR /home/robot
# ros2 launch drains on SIGINT. On SIGTERM it exits at once and leaves its nodes to be killed.
STOPSIGNAL SIGINT
ENTRYPOINT ["/bin/bash", "/entrypoint.sh", "/opt/bt_bridge/setup.bash"]
# With a terminal, and without --noninteractive, launch assumes that its nodes got the signal too.
CMD ["ros2", "launch", "--noninteractive", "bt_bridge", "bt_bridge.launch.py"]
