"""Real Nav2 on its loopback simulator, in Nav2's TurtleBot 3 sandbox. The servers are those of the Gazebo tests."""

from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription, RegisterEventHandler
from launch.event_handlers import OnProcessIO
from launch.events.process import ProcessIO
from launch_ros.actions import Node

SERVERS = Path(__file__).parents[2] / "gazebo" / "nav2.launch.py"


def generate_launch_description() -> LaunchDescription:
    sandbox = Path(get_package_share_directory("nav2_bringup"), "maps", "tb3_sandbox.yaml")
    # Rates like a TurtleBot 3's. At its default rates the simulator needs much of a core, and loses time without it.
    rates = {"update_duration": 1 / 30, "scan_publish_dur": 0.2, "scan_range_max": 3.5}
    simulator = Node(package="nav2_loopback_sim", executable="loopback_simulator", parameters=[rates])
    # With no manager: Fast DDS can lose the reply to one that has only just started, which then waits for ever.
    by_itself = {"yaml_filename": str(sandbox), "autostart_node": True, "bond_heartbeat_period": 0.0}
    map_server = Node(package="nav2_map_server", executable="map_server", parameters=[by_itself])

    def once_the_map_is_served(output: ProcessIO) -> Node | None:
        """The simulator asks for the map only once, and dies of an empty one."""
        return simulator if b"[map_server]: Activating" in output.text else None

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
            RegisterEventHandler(OnProcessIO(target_action=map_server, on_stderr=once_the_map_is_served)),
            map_server,
            IncludeLaunchDescription(str(SERVERS), launch_arguments={"use_sim_time": "false"}.items()),
        ]
    )
