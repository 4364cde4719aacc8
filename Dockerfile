FROM node:20.20.2-bookworm-slim AS node

FROM ros:jazzy AS base
RUN apt-get update \
  && apt-get install -y --no-install-recommends ros-jazzy-bond ros-jazzy-nav2-msgs \
  && rm -rf /var/lib/apt/lists/*
COPY --from=node /usr/local/bin/node /usr/local/bin/node

FROM base AS build
SHELL ["/bin/bash", "-c"]
COPY --from=node /usr/local /usr/local
WORKDIR /workspace
COPY CMakeLists.txt package.xml package.json package-lock.json tsconfig.json src/bt_bridge/
COPY src src/bt_bridge/src
COPY config src/bt_bridge/config
COPY launch src/bt_bridge/launch
RUN source /opt/ros/jazzy/setup.bash && colcon build --merge-install --install-base /opt/bt_bridge

FROM base
COPY --from=build /opt/bt_bridge /opt/bt_bridge
RUN useradd --create-home --uid 10001 robot
USER 10001
WORKDIR /home/robot
# ros2 launch drains on SIGINT. On SIGTERM it exits at once and leaves its nodes to be killed.
STOPSIGNAL SIGINT
ENTRYPOINT ["/bin/bash", "-c", "source /opt/bt_bridge/setup.bash && exec \"$@\"", "bash"]
CMD ["ros2", "launch", "bt_bridge", "bt_bridge.launch.py"]
