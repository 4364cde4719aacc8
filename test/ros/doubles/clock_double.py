"""A double of a simulator's /clock."""

import time

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rosgraph_msgs.msg import Clock
from wire import build, stamp

PERIOD_SEC = 0.02


class ClockDouble:
    def __init__(self, node: Node, reliable: bool) -> None:
        self.now_sec = 1000.0
        self._rate = 1.0
        self._stepped_at = time.monotonic()
        reliability = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        self._publisher = node.create_publisher(Clock, "/clock", QoSProfile(depth=1, reliability=reliability))
        node.create_timer(PERIOD_SEC, self._step)

    def update(self, rate: float | None = None, jump_to: float | None = None) -> None:
        """A rate of 0 is a pause, in which the same time is published again and again."""
        self._rate = self._rate if rate is None else rate
        self.now_sec = self.now_sec if jump_to is None else jump_to

    def _step(self) -> None:
        before, self._stepped_at = self._stepped_at, time.monotonic()
        # A starved simulator falls behind, and does not leap.
        self.now_sec += min(self._stepped_at - before, 2 * PERIOD_SEC) * self._rate
        self._publisher.publish(build(Clock, {"clock": stamp(self.now_sec)}))
