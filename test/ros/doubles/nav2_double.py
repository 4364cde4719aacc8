"""A double of Nav2 and its robot: a point that slides straight to each goal, and knows no obstacle."""

import math
from collections.abc import Callable
from typing import Any

from action_double import ActionDouble, Goal
from lifecycle_msgs.msg import State
from rclpy.node import Node
from service_double import ServiceDouble
from tf2_msgs.msg import TFMessage
from wire import STEP_SEC, Json, Steps, build, stamp


def last_waypoint(goal: Any) -> Any:
    """From Kilted on, the poses are wrapped in a nav_msgs/Goals."""
    return getattr(goal.poses, "goals", goal.poses)[-1]


class Nav2Double:
    """Its servers join the peer's own, so that a test scripts them as it does any other."""

    def __init__(
        self,
        node: Node,
        steps: Steps,
        now_sec: Callable[[], float],
        actions: dict[str, ActionDouble],
        services: dict[str, ServiceDouble],
    ) -> None:
        self._node = node
        self._steps = steps
        self._now_sec = now_sec
        self._actions = actions
        self._services = services
        self._position = (0.0, 0.0)
        self._settings: Json = {"servers": True, "tf": True, "speed": 2.0, "blocked": False, "active": True}
        self._tf: Any = None

    def update(self, **settings: Any) -> None:
        """Nav2Settings in support/peer.ts describes them."""
        self._settings.update(settings)
        if self._settings["tf"] and not self._tf:
            self._tf = self._node.create_publisher(TFMessage, "tf", 100)
            self._steps.each(self._publish_tf)
        if not self._settings["servers"]:
            return
        if "follow_path" not in self._actions:
            self._serve()
        active = self._settings["active"]
        state = State.PRIMARY_STATE_ACTIVE if active else State.PRIMARY_STATE_INACTIVE
        current_state = {"id": state, "label": "active" if active else "inactive"}
        self._services["bt_navigator/get_state"].script["response"] = {"current_state": current_state}
        self._services["is_path_valid"].script["response"] = {"is_valid": not self._settings["blocked"]}
        if "active" in settings:
            for name in ("follow_path", "navigate_to_pose", "navigate_through_poses"):
                self._actions[name].script["reject"] = not active

    def _serve(self) -> None:
        self._serve_drive("follow_path", "FollowPath", lambda goal: goal.path.poses[-1], "distance_to_goal")
        self._serve_drive("navigate_to_pose", "NavigateToPose", lambda goal: goal.pose, "distance_remaining")
        self._serve_drive("navigate_through_poses", "NavigateThroughPoses", last_waypoint, "distance_remaining")
        for name, type_name in (
            ("is_path_valid", "nav2_msgs/srv/IsPathValid"),
            ("bt_navigator/get_state", "lifecycle_msgs/srv/GetState"),
        ):
            self._services[name] = ServiceDouble(self._node, self._steps, name, type_name)

    def _serve_drive(self, name: str, action: str, end_of: Callable[[Any], Any], feedback_field: str) -> None:
        def work(goal: Goal) -> Json | None:
            end = end_of(goal.handle.request).pose.position
            x, y = self._position
            remaining = math.hypot(end.x - x, end.y - y)
            stride = self._settings["speed"] * STEP_SEC
            if remaining <= stride:
                self._position = (end.x, end.y)
                return None
            self._position = (x + (end.x - x) * stride / remaining, y + (end.y - y) * stride / remaining)
            return {feedback_field: remaining - stride}

        self._actions[name] = ActionDouble(self._node, self._steps, name, f"nav2_msgs/action/{action}", work)
        self._actions[name].script["single_goal"] = True

    def _publish_tf(self) -> None:
        if not self._settings["tf"]:
            return
        transforms = [
            {
                "header": {"stamp": stamp(self._now_sec()), "frame_id": parent},
                "child_frame_id": child,
                "transform": {"translation": {"x": x, "y": y}},
            }
            for parent, child, (x, y) in (("map", "odom", (0.0, 0.0)), ("odom", "base_link", self._position))
        ]
        self._tf.publish(build(TFMessage, {"transforms": transforms}))
