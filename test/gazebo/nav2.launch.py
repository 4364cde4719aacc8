"""Real Nav2 for the room in Gazebo: its servers and stock parameters, with the changes in nav2.yaml."""

from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node, SetParameter

SERVERS = {
    "controller_server": "nav2_controller",
    "planner_server": "nav2_planner",
    "behavior_server": "nav2_behaviors",
    "velocity_smoother": "nav2_velocity_smoother",
    "bt_navigator": "nav2_bt_navigator",
}


def generate_launch_description() -> LaunchDescription:
    stock = Path(get_package_share_directory("nav2_bringup"), "params", "nav2_params.yaml")
    return LaunchDescription(
        [
            SetParameter("use_sim_time", LaunchConfiguration("use_sim_time", default="true")),
            # The bridge takes Twist, which is no longer the default after Jazzy.
            SetParameter("enable_stamped_cmd_vel", False),
            *(
                Node(
                    package=package,
                    executable=name,
                    parameters=[stock, Path(__file__).with_name("nav2.yaml")],
                    remappings=[("cmd_vel", "cmd_vel_nav"), ("cmd_vel_smoothed", "cmd_vel")],
                    output="screen",
                )
                for name, package in SERVERS.items()
            ),
            Node(
                package="nav2_lifecycle_manager",
                executable="lifecycle_manager",
                parameters=[{"autostart": True, "node_names": list(SERVERS)}],
                output="screen",
            ),
        ]
    )
