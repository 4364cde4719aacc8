"""Real Nav2 for the room in Gazebo: its servers and stock parameters, with the changes in nav2.yaml."""

from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import GroupAction
from launch.conditions import IfCondition, UnlessCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import LoadComposableNodes, Node, SetParameter
from launch_ros.descriptions import ComposableNode

# Each with its package, and its class as a component.
SERVERS = {
    "controller_server": ("nav2_controller", "nav2_controller::ControllerServer"),
    "smoother_server": ("nav2_smoother", "nav2_smoother::SmootherServer"),
    "planner_server": ("nav2_planner", "nav2_planner::PlannerServer"),
    "behavior_server": ("nav2_behaviors", "behavior_server::BehaviorServer"),
    "velocity_smoother": ("nav2_velocity_smoother", "nav2_velocity_smoother::VelocitySmoother"),
    "bt_navigator": ("nav2_bt_navigator", "nav2_bt_navigator::BtNavigator"),
}
NODES = {**SERVERS, "lifecycle_manager": ("nav2_lifecycle_manager", "nav2_lifecycle_manager::LifecycleManager")}
REMAPPINGS = [("cmd_vel", "cmd_vel_nav"), ("cmd_vel_smoothed", "cmd_vel")]


def generate_launch_description() -> LaunchDescription:
    stock = Path(get_package_share_directory("nav2_bringup"), "params", "nav2_params.yaml")
    parameters = [stock, Path(__file__).with_name("nav2.yaml"), {"autostart": True, "node_names": list(SERVERS)}]
    shared = {"parameters": parameters, "remappings": REMAPPINGS}
    is_composed = LaunchConfiguration("use_composition", default="false")
    processes = [
        Node(package=package, executable=name, output="screen", **shared) for name, (package, _) in NODES.items()
    ]
    components = [
        ComposableNode(package=package, plugin=plugin, name=name, **shared) for name, (package, plugin) in NODES.items()
    ]
    # The costmaps, which are nodes inside the servers, get their parameters from the container.
    container = Node(
        package="rclcpp_components",
        executable="component_container_isolated",
        name="nav2_container",
        parameters=parameters,
        output="screen",
    )
    loader = LoadComposableNodes(target_container="nav2_container", composable_node_descriptions=components)
    return LaunchDescription(
        [
            SetParameter("use_sim_time", LaunchConfiguration("use_sim_time", default="true")),
            # The bridge takes Twist, which is no longer the default after Jazzy.
            SetParameter("enable_stamped_cmd_vel", False),
            GroupAction(processes, condition=UnlessCondition(is_composed)),
            GroupAction([container, loader], condition=IfCondition(is_composed)),
        ]
    )
