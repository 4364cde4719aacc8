"""Runs bt_bridge as Nav2's bt_navigator: alone, or in the place of the one that another launch file starts."""

from pathlib import Path
from typing import Any

from ament_index_python.packages import get_package_share_directory
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, OpaqueFunction
from launch.launch_description_sources import AnyLaunchDescriptionSource, load_python_launch_file_as_module
from launch.substitutions import LaunchConfiguration
from launch.utilities import normalize_to_list_of_substitutions
from launch_ros.actions import LoadComposableNodes, Node
from launch_ros.descriptions import ParameterFile
from launch_ros.parameter_descriptions import ParameterValue
from nav2_common.launch import RewrittenYaml

ARGUMENTS = {
    "stack": "The launch file of your Nav2 stack, as a path or as PACKAGE/FILE. It gets every other argument",
    "params_file": "Your Nav2 parameter file, whole",
    "namespace": "The robot's namespace",
    "use_sim_time": "Follow /clock",
    "log_level": "debug, info, warn, error or fatal",
}


def as_ours(node: dict[str, Any]) -> dict[str, Any]:
    """The arguments of a Node, changed to start bt_bridge. Its name, parameters and remappings stay."""
    shipped = Path(get_package_share_directory("bt_bridge"), "config", "robot.yaml")
    return {
        **node,
        "package": "bt_bridge",
        "executable": "bt_bridge",
        "name": node.get("name") or "bt_navigator",
        "arguments": ["run", *(node.get("arguments") or [])],
        "parameters": [shipped, *(node.get("parameters") or []), {"navigator": True}],
        "output": "screen",
        "emulate_tty": True,
    }


def log_level(context: LaunchContext) -> list[str] | None:
    level = context.launch_configurations.get("log_level")
    return ["--log-level", level] if level else None


def is_nav2s(package: Any) -> bool:
    parts = normalize_to_list_of_substitutions(package or "")
    return "".join(getattr(part, "text", "?") for part in parts) == "nav2_bt_navigator"


def replace_bt_navigator() -> None:
    """Nav2's launch files have no way to leave bt_navigator out, so it is caught where launch_ros creates it."""
    init_node, init_loader, load = Node.__init__, LoadComposableNodes.__init__, LoadComposableNodes.execute

    def node(self: Node, **given: Any) -> None:
        init_node(self, **(as_ours(given) if is_nav2s(given.get("package")) else given))

    def loader(self: LoadComposableNodes, *, composable_node_descriptions: list[Any], **others: Any) -> None:
        self.navigators = [component for component in composable_node_descriptions if is_nav2s(component.package)]
        rest = [component for component in composable_node_descriptions if component not in self.navigators]
        init_loader(self, composable_node_descriptions=rest, **others)

    def load_the_rest(self: LoadComposableNodes, context: LaunchContext) -> list[Action]:
        processes = [
            Node(
                package="nav2_bt_navigator",
                name=component.node_name,
                namespace=component.node_namespace,
                parameters=component.parameters,
                remappings=component.remappings,
                condition=component.condition(),
                # A component has the level of its container.
                ros_arguments=log_level(context),
            )
            for component in self.navigators
        ]
        return [*(load(self, context) or []), *processes]

    Node.__init__, LoadComposableNodes.__init__, LoadComposableNodes.execute = node, loader, load_the_rest


def find_stack(name: str) -> Path:
    path = Path(name).expanduser()
    if path.is_file():
        return path
    package, _, file = name.partition("/")
    try:
        return next(found for found in Path(get_package_share_directory(package)).rglob(file) if found.is_file())
    except (LookupError, StopIteration, ValueError):
        raise ValueError(
            f"stack:={name} is neither a file nor PACKAGE/FILE, such as nav2_bringup/navigation_launch.py"
        ) from None


def nav2_parameters(file: str) -> ParameterFile:
    """As Nav2 reads them. The rewrite drops comments, in which its stock file has a $(...) that must not be run."""
    return ParameterFile(RewrittenYaml(source_file=file, param_rewrites={}), allow_substs=True)


def navigator(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    # An argument that was left unset must not hide the stack's own default.
    for name in ARGUMENTS:
        if given[name] == "":
            del given[name]
    if "params_file" in given:
        given["params_file"] = str(Path(given["params_file"]).expanduser())
        # launch_ros would only warn, and run the robot without its parameters.
        if not Path(given["params_file"]).is_file():
            raise ValueError(f"params_file:={given['params_file']} is not a file")
    if "stack" in given:
        stack = find_stack(given.pop("stack"))
        replace_bt_navigator()
        arguments = [(name, value) for name, value in given.items() if isinstance(value, str)]
        return [IncludeLaunchDescription(AnyLaunchDescriptionSource(str(stack)), launch_arguments=arguments)]

    parameters: list[Any] = [nav2_parameters(given["params_file"])] if "params_file" in given else []
    if "use_sim_time" in given:
        parameters.append({"use_sim_time": ParameterValue(LaunchConfiguration("use_sim_time"), value_type=bool)})
    # As in Nav2, each robot has its TF in its own namespace.
    remappings = [("/tf", "tf"), ("/tf_static", "tf_static")]
    node = as_ours({"namespace": given.get("namespace"), "parameters": parameters, "remappings": remappings})
    plain = load_python_launch_file_as_module(str(Path(__file__).with_name("bt_bridge.launch.py")))
    return [Node(**node, ros_arguments=log_level(context), on_exit=plain.wait_for_guardian)]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            *(DeclareLaunchArgument(name, default_value="", description=text) for name, text in ARGUMENTS.items()),
            OpaqueFunction(function=navigator),
        ]
    )
