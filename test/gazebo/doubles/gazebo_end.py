"""The Gazebo end of bridge.py: sensors go to stdout and velocities come from stdin, as JSON lines."""

import json
import sys
import threading
from collections.abc import Callable
from typing import Any

from gz.msgs11.clock_pb2 import Clock
from gz.msgs11.contacts_pb2 import Contacts
from gz.msgs11.laserscan_pb2 import LaserScan
from gz.msgs11.odometry_pb2 import Odometry
from gz.msgs11.twist_pb2 import Twist
from gz.transport14 import Node, SubscribeOptions

node = Node()
writing = threading.Lock()


def forward(topic: str, message_type: Any, read: Callable[[Any], dict[str, Any]], max_hz: int | None = None) -> None:
    def write(message: Any) -> None:
        with writing:
            print(json.dumps([topic, read(message)]), flush=True)

    options = SubscribeOptions()
    if max_hz:
        options.msgs_per_sec = max_hz
    node.subscribe(message_type, f"/{topic}", write, options)


def stamp(time: Any) -> dict[str, int]:
    return {"sec": time.sec, "nanosec": time.nsec}


def read_pose(odometry: Odometry) -> dict[str, Any]:
    return {
        "stamp": stamp(odometry.header.stamp),
        "position": {axis: getattr(odometry.pose.position, axis) for axis in "xyz"},
        "orientation": {axis: getattr(odometry.pose.orientation, axis) for axis in "xyzw"},
        "speed": odometry.twist.linear.x,
        "turn_rate": odometry.twist.angular.z,
    }


def read_scan(scan: LaserScan) -> dict[str, Any]:
    limits = {name: getattr(scan, name) for name in ("angle_min", "angle_max", "range_min", "range_max")}
    return {"stamp": stamp(scan.header.stamp), "angle_increment": scan.angle_step, "ranges": [*scan.ranges], **limits}


def read_contacts(contacts: Contacts) -> dict[str, Any]:
    return {"names": [part.name for pair in contacts.contact for part in (pair.collision1, pair.collision2)]}


forward("clock", Clock, lambda clock: {"stamp": stamp(clock.sim)}, max_hz=60)
forward("true_pose", Odometry, read_pose)
forward("scan", LaserScan, read_scan)
forward("contacts", Contacts, read_contacts, max_hz=10)
velocity = node.advertise("/cmd_vel", Twist)
for line in sys.stdin:
    speed, turn_rate = json.loads(line)
    velocity.publish(Twist(linear={"x": speed}, angular={"z": turn_rate}))
