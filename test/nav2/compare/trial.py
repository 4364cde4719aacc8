"""Nav2's Python commander, with what it takes to change the world and to watch a navigator from outside."""

import copy
import math
import time
from collections.abc import Callable

import rclpy
from action_msgs.msg import GoalStatusArray
from geometry_msgs.msg import PoseStamped
from nav2_msgs.msg import BehaviorTreeLog
from nav2_simple_commander.robot_navigator import BasicNavigator
from nav_msgs.msg import OccupancyGrid
from rcl_interfaces.msg import Log
from rclpy.qos import qos_profile_action_status_default as LATCHED
from rclpy.time import Time
from sensor_msgs.msg import BatteryState
from std_msgs.msg import String
from tf2_ros import Buffer, TransformListener

Point = tuple[float, float]
ACTIONS = {
    "compute_path_to_pose": "plan",
    "compute_path_through_poses": "plan",
    "smooth_path": "smooth",
    "follow_path": "follow",
    "spin": "spin",
    "wait": "wait",
    "backup": "backup",
    "drive_on_heading": "drive",
    "assisted_teleop": "teleop",
}
OCCUPIED = 100
PATIENCE_S = 180


def pose(point: Point) -> PoseStamped:
    stamped = PoseStamped()
    stamped.header.frame_id = "map"
    stamped.pose.position.x, stamped.pose.position.y = point
    return stamped


class Trial:
    def __init__(self) -> None:
        self.commander = node = BasicNavigator()
        self._tf = Buffer()
        self._listener = TransformListener(self._tf, node)
        self._maps: list[OccupancyGrid] = []
        # What each server was asked, with the time at which it says that it was.
        self._requests: dict[bytes | int, tuple[int, str]] = {}
        self._since_ns = 0
        self._map_publisher = node.create_publisher(OccupancyGrid, "map", LATCHED)
        node.create_subscription(OccupancyGrid, "map", self._maps.append, LATCHED)
        # How each node whose name starts with a small letter has ended, in order and without repeats.
        self.verdicts: list[str] = []
        self.battery = BatteryState()
        battery_publisher = node.create_publisher(BatteryState, "battery_status", 10)
        node.create_timer(0.2, lambda: battery_publisher.publish(self.battery))
        self._selector = node.create_publisher(String, "goal_checker_selector", LATCHED)
        self.tree_log = node.create_subscription(BehaviorTreeLog, "behavior_tree_log", self._hear_tree, 1000)
        node.create_subscription(Log, "/rosout", self._hear_log, 1000)
        for action, word in ACTIONS.items():
            node.create_subscription(GoalStatusArray, f"{action}/_action/status", self._hear_goals(word), LATCHED)

    def _hear_goals(self, word: str) -> Callable[[GoalStatusArray], None]:
        def hear(statuses: GoalStatusArray) -> None:
            for goal in (status.goal_info for status in statuses.status_list):
                self._requests[bytes(goal.goal_id.uuid)] = (Time.from_msg(goal.stamp).nanoseconds, word)

        return hear

    def _hear_log(self, line: Log) -> None:
        if "request to clear" in line.msg:
            stamp = Time.from_msg(line.stamp).nanoseconds
            self._requests[stamp] = (stamp, "clear")

    def _hear_tree(self, log: BehaviorTreeLog) -> None:
        for change in log.event_log:
            verdict = f"{change.node_name} {change.current_status}"
            if verdict[0].islower() and verdict.endswith(("SUCCESS", "FAILURE")) and verdict not in self.verdicts:
                self.verdicts.append(verdict)

    @property
    def requests(self) -> list[str]:
        """Since the robot was last placed, in order."""
        return [word for stamp, word in sorted(self._requests.values()) if stamp >= self._since_ns]

    def distance_to(self, point: Point) -> float:
        if not self._tf.can_transform("map", "base_link", Time()):
            return math.inf
        place = self._tf.lookup_transform("map", "base_link", Time()).transform.translation
        return math.dist((place.x, place.y), point)

    def until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError(f"gave up after these requests: {self.requests}")
            rclpy.spin_once(self.commander, timeout_sec=0.02)

    def pause(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def place(self, point: Point) -> None:
        def try_once() -> bool:
            self.commander.setInitialPose(pose(point))
            self.pause(1)
            return self.distance_to(point) < 0.01

        self.until(try_once)
        self._since_ns = self.commander.get_clock().now().nanoseconds
        self.verdicts = []

    def select_goal_checker(self, name: str) -> None:
        self._selector.publish(String(data=name))

    def set_boxes(self, *centres: Point, side: float = 0.4) -> None:
        """The boxes are in the map alone, so the planner sees them, and the simulator's lidar does not."""
        self.until(lambda: self._maps)
        grid = copy.deepcopy(self._maps[0])
        cell, origin = grid.info.resolution, grid.info.origin.position
        reach = round(side / cell / 2)
        for x, y in centres:
            column, row = round((x - origin.x) / cell), round((y - origin.y) / cell)
            for line in range(row - reach, row + reach):
                for index in range(column - reach, column + reach):
                    grid.data[line * grid.info.width + index] = OCCUPIED
        self._map_publisher.publish(grid)
