"""A double of Nav2 that steers the robot in Gazebo. It proves nothing about Nav2 itself.

Like Nav2's, its loop runs on real time, so it takes a cancel while the simulator is paused.
"""

import cmath
import math
from collections import deque

import rclpy
from action_double import ActionDouble, Goal
from geometry_msgs.msg import Pose, Twist
from lifecycle_msgs.msg import State
from nav2_msgs.srv import IsPathValid
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from probe import QOS
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import LaserScan
from service_double import ServiceDouble
from surroundings import Surroundings
from wire import Json, Steps, build

SPEED = 0.3
MAX_TURN_RATE = 1.5
TURN_GAIN = 2.5
TURN_FIRST_RAD = 0.6
LOOKAHEAD_M = 0.3
STOP_SHORT_M = 0.4
ARRIVAL_M = 0.1
REPLAN_SEC = 1.0
MAX_FAILED_PLANS = 3
PATIENCE_EXCEEDED = 104
NO_PATH = 208


def point(pose: Pose) -> complex:
    return complex(pose.position.x, pose.position.y)


def points(path: Path) -> list[complex]:
    return [point(stamped.pose) for stamped in path.poses]


def seconds(message: Odometry | LaserScan) -> float:
    return message.header.stamp.sec + message.header.stamp.nanosec / 1e9


def yaw(pose: Pose) -> float:
    return 2 * math.atan2(pose.orientation.z, pose.orientation.w)


class NavigationDouble:
    def __init__(self, node: Node) -> None:
        self._surroundings = Surroundings()
        self._odometry: deque[Odometry] = deque(maxlen=50)
        self._goal: Goal | None = None
        self._route: list[complex] | None = None
        self._planned_at = -math.inf
        self._failed_plans = 0
        self._command: Twist | None = None
        self._was_driving = False

        self._velocity = node.create_publisher(Twist, "cmd_vel", 10)
        node.create_subscription(OccupancyGrid, "map", self._surroundings.read_map, QOS["latched"])
        node.create_subscription(Odometry, "odom", lambda odometry: self._odometry.append(odometry), QOS["best_effort"])
        node.create_subscription(LaserScan, "scan", self._on_scan, 1)
        while not (self._odometry and self._surroundings.has_map):
            rclpy.spin_once(node)

        steps = Steps(node)
        node.create_service(IsPathValid, "is_path_valid", self._is_path_valid)
        self._controller = ActionDouble(node, steps, "follow_path", "nav2_msgs/action/FollowPath", self._follow)
        self._navigator = ActionDouble(
            node, steps, "navigate_to_pose", "nav2_msgs/action/NavigateToPose", self._navigate
        )
        self._controller.script["single_goal"] = self._navigator.script["single_goal"] = True
        steps.each(self._drive)
        lifecycle = ServiceDouble(node, steps, "bt_navigator/get_state", "lifecycle_msgs/srv/GetState")
        lifecycle.script["response"] = {"current_state": {"id": State.PRIMARY_STATE_ACTIVE}}

    @property
    def _pose(self) -> Pose:
        return self._odometry[-1].pose.pose

    def _on_scan(self, scan: LaserScan) -> None:
        if self._odometry:
            pose = min(self._odometry, key=lambda then: abs(seconds(then) - seconds(scan))).pose.pose
            self._surroundings.read_scan(scan, point(pose), yaw(pose))

    def _is_path_valid(self, request: IsPathValid.Request, response: IsPathValid.Response) -> IsPathValid.Response:
        response.is_valid = self._surroundings.is_clear(points(request.path))
        return response

    def _follow(self, goal: Goal) -> Json | None:
        if goal is not self._goal:
            self._goal, self._route = goal, points(goal.handle.request.path)
        end = self._route[-1]
        if abs(end - point(self._pose)) < ARRIVAL_M:
            return self._finish(self._controller, 0)
        if not self._steer():
            return self._finish(self._controller, PATIENCE_EXCEEDED)
        return {"distance_to_goal": abs(end - point(self._pose))}

    def _navigate(self, goal: Goal) -> Json | None:
        if goal is not self._goal:
            self._goal, self._planned_at, self._failed_plans = goal, -math.inf, 0
        here, end, now = point(self._pose), point(goal.handle.request.pose.pose), seconds(self._odometry[-1])
        if abs(end - here) < ARRIVAL_M:
            return self._finish(self._navigator, 0)
        if now - self._planned_at >= REPLAN_SEC:
            self._planned_at, self._route = now, self._surroundings.plan(here, end)
            self._failed_plans = 0 if self._route else self._failed_plans + 1
        if self._failed_plans >= MAX_FAILED_PLANS:
            return self._finish(self._navigator, NO_PATH)
        if self._route:
            self._steer()
        return {"distance_remaining": abs(end - here)}

    def _finish(self, action: ActionDouble, error_code: int) -> None:
        action.script.update(outcome="aborted" if error_code else "succeeded", result={"error_code": error_code})

    def _steer(self) -> bool:
        """Aims at a point a little way along the route. False if something is in the way."""
        here = point(self._pose)
        nearest = min(range(len(self._route)), key=lambda index: abs(self._route[index] - here))
        ahead = self._route[nearest:]
        if not self._surroundings.is_clear([step for step in ahead if abs(step - here) < STOP_SHORT_M]):
            return False
        target = next((step for step in ahead if abs(step - here) > LOOKAHEAD_M), ahead[-1])
        error = cmath.phase((target - here) * cmath.rect(1, -yaw(self._pose)))
        turn_rate = max(-MAX_TURN_RATE, min(MAX_TURN_RATE, error * TURN_GAIN))
        speed = SPEED if abs(error) < TURN_FIRST_RAD else 0
        self._command = build(Twist, {"linear": {"x": speed}, "angular": {"z": turn_rate}})
        return True

    def _drive(self) -> None:
        # Gazebo holds the last velocity, so the end of a drive needs a zero.
        if self._command or self._was_driving:
            self._velocity.publish(self._command or Twist())
        self._was_driving, self._command = self._command is not None, None


if __name__ == "__main__":
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = Node("navigation_double")
    NavigationDouble(node)
    rclpy.spin(node)
