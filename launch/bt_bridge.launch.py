"""Runs the bt_bridge node. An argument that is left unset never overrides params_file."""

from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, GroupAction, OpaqueFunction, TimerAction
from launch.events.process import ProcessExited
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

FLAGS = {"true": True, "1": True, "false": False, "0": False, "": None}


def flag(context: LaunchContext, name: str) -> bool | None:
    text = context.launch_configurations[name]
    if text.lower() not in FLAGS:
        raise ValueError(f"{name}:={text} is neither true nor false")
    return FLAGS[text.lower()]


def wait_for_guardian(event: ProcessExited, _: LaunchContext) -> list[TimerAction]:
    """Launch would end with its last node, and lose what the guardian of a dead one has to say."""
    return [TimerAction(period=3.0, actions=[])] if event.returncode not in (0, 2) else []


def bridge(context: LaunchContext) -> list[Node]:
    given = context.launch_configurations
    config = Path(get_package_share_directory("bt_bridge"), "config")
    shipped = config / ("robot.yaml" if given["tree"] else "navigation.yaml")
    params_file = Path(given["params_file"] or shipped).expanduser()
    # launch_ros would only warn, and run the robot without its parameters.
    if not params_file.is_file():
        raise ValueError(f"params_file:={params_file} is not a file")

    respawn = bool(flag(context, "respawn"))
    overrides = {
        "tree": ParameterValue(str(Path(given["tree"]).expanduser()), value_type=str) if given["tree"] else None,
        "use_sim_time": flag(context, "use_sim_time"),
        # After a crash, autostart would run the mission again from its top.
        "autostart": False if respawn else flag(context, "autostart"),
    }
    return [
        Node(
            package="bt_bridge",
            executable="bt_bridge",
            arguments=["run"],
            ros_arguments=["--log-level", given["log_level"]] if given["log_level"] else None,
            namespace=given["namespace"],
            parameters=[params_file, {name: value for name, value in overrides.items() if value is not None}],
            # As in Nav2, each robot has its TF in its own namespace.
            remappings=[("/tf", "tf"), ("/tf_static", "tf_static")],
            respawn=respawn,
            respawn_delay=1.0,
            on_exit=wait_for_guardian,
            output="screen",
            emulate_tty=True,
        )
    ]


def generate_launch_description() -> LaunchDescription:
    arguments = [
        ("tree", "", "The XML file, or the name of a shipped tree"),
        ("params_file", "", "The node's parameters: by default robot.yaml with a tree, and navigation.yaml without"),
        ("namespace", "", "The robot's namespace"),
        ("use_sim_time", "", "Follow /clock"),
        ("autostart", "", "Start a run once the tree is loaded"),
        ("respawn", "false", "Start the node again if it dies. This turns autostart off"),
        ("log_level", "", "debug, info, warn, error or fatal"),
    ]
    declared = [DeclareLaunchArgument(name, default_value=value, description=text) for name, value, text in arguments]
    # Without a scope, these empty defaults would replace those of any file included after this one, such as Nav2's.
    return LaunchDescription([GroupAction([*declared, OpaqueFunction(function=bridge)])])
