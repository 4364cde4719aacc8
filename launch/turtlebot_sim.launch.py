"""Nav2's TurtleBot 3 in Gazebo, driven by the navigation tree. Arguments not declared here go to Nav2's launch file."""

import math
from pathlib import Path

from ament_index_python.packages import PackageNotFoundError, get_package_share_directory
from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, GroupAction, IncludeLaunchDescription, OpaqueFunction
from launch_ros.actions import SetParameter

HERE = Path(__file__).parent
NO_GOAL = "none"
# Each argument that places the robot in Gazebo, and AMCL's parameter for the same number.
START = {"x_pose": "initial_pose.x", "y_pose": "initial_pose.y", "yaw": "initial_pose.yaw"}


def number(context: LaunchContext, name: str) -> float:
    text = context.launch_configurations[name]
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"{name}:={text} is not a number such as -0.5")
    return value


def simulation(context: LaunchContext) -> list[GroupAction]:
    try:
        bringup = Path(get_package_share_directory("nav2_bringup"))
        get_package_share_directory("nav2_minimal_tb3_sim")
    except PackageNotFoundError:
        raise ValueError(
            "Nav2's simulation is not installed. Run: sudo apt install "
            "ros-$ROS_DISTRO-nav2-bringup ros-$ROS_DISTRO-nav2-minimal-tb3-sim"
        ) from None
    # Nav2 evaluates this one as Python, where "false" is an error.
    arguments = {"headless": context.launch_configurations["headless"].capitalize()}
    return [
        GroupAction(
            [
                # AMCL reads these as it activates. A message on initialpose could be sent before it listens.
                SetParameter("set_initial_pose", True),
                *(SetParameter(parameter, number(context, name)) for name, parameter in START.items()),
                IncludeLaunchDescription(
                    str(bringup / "launch" / "tb3_simulation_launch.py"), launch_arguments=arguments.items()
                ),
            ]
        )
    ]


def bridge(context: LaunchContext) -> list[GroupAction]:
    given = context.launch_configurations
    has_goal = given["goal"].lower() != NO_GOAL
    # Its default parameters load the navigation tree, and hold each run until bt_navigator is active.
    arguments = {"use_sim_time": "true", "autostart": str(has_goal)}
    arguments |= {name: given.get(name, "") for name in ("namespace", "log_level")}
    return [
        GroupAction(
            [
                *([SetParameter("blackboard.goal", given["goal"])] if has_goal else []),
                IncludeLaunchDescription(str(HERE / "bt_bridge.launch.py"), launch_arguments=arguments.items()),
            ],
            # params_file and autostart are Nav2's here.
            forwarding=False,
        )
    ]


def generate_launch_description() -> LaunchDescription:
    arguments = [
        # The straight line from the default start runs through the middle pillar, so the detour wins.
        ("goal", "2.0;0.5", f'Where to drive, as "x;y" or "x;y;yaw". With "{NO_GOAL}", wait for a goal from RViz'),
        ("x_pose", "-2.0", "Where the robot starts, in metres"),
        ("y_pose", "-0.5", "Where the robot starts, in metres"),
        ("yaw", "0.0", "Which way it faces, in radians"),
        ("rviz_config_file", str(HERE.parent / "config" / "navigation.rviz"), "RViz's layout"),
    ]
    return LaunchDescription(
        [
            *(DeclareLaunchArgument(name, default_value=value, description=text) for name, value, text in arguments),
            DeclareLaunchArgument(
                "headless",
                default_value="True",
                choices=["True", "False", "true", "false"],
                description="Leave Gazebo's own window closed",
            ),
            OpaqueFunction(function=simulation),
            OpaqueFunction(function=bridge),
        ]
    )
