"""Real Nav2 on its loopback simulator, in Nav2's TurtleBot 3 sandbox. The servers are those of the Gazebo tests."""

from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription, TimerAction
from launch_ros.actions import Node

SERVERS = Path(__file__).parents[2] / "gazebo" / "nav2.launch.py"


def generate_launch_description() -> LaunchDescription:
    sandbox = Path(get_package_share_directory("nav2_bringup"), "maps", "tb3_sandbox.yaml")
    # Rates like a TurtleBot 3's. At its default rates the simulator needs much of a core, and loses time without it.
    rates = {"update_duration": 1 / 30, "scan_publish_dur": 0.2, "scan_range_max": 3.5}
    simulator = Node(package="nav2_loopback_sim", executable="loopback_simulator", parameters=[rates])
    return LaunchDescription(
        [
            *(
                Node(
                    package="tf2_ros",
                    executable="static_transform_publisher",
                    arguments=["--frame-id", parent, "--child-frame-id", child],
                )
                for parent, child in [("base_footprint", "base_link"), ("base_link", "base_scan")]
            ),
            Node(package="nav2_map_server", executable="map_server", parameters=[{"yaml_filename": str(sandbox)}]),
            Node(
                package="nav2_lifecycle_manager",
                executable="lifecycle_manager",
                name="map_manager",
                parameters=[{"autostart": True, "node_names": ["map_server"]}],
            ),
            # The simulator asks for the map only once.
            TimerAction(period=5.0, actions=[simulator]),
            IncludeLaunchDescription(str(SERVERS), launch_arguments={"use_sim_time": "false"}.items()),
        ]
    )
