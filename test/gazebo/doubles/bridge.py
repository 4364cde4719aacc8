"""A stand-in for ros_gz_bridge, the map server and localisation. Odometry and TF are Gazebo's true pose.

Its arguments are the command that runs gazebo_end.py, since Gazebo's bindings and rclpy may need different Pythons.
"""

import json
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import rclpy
from geometry_msgs.msg import Twist
from nav_msgs.msg import OccupancyGrid, Odometry
from probe import QOS
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import LaserScan
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from wire import Json, build

CELL_M = 0.05
LIDAR_HEIGHT_M = 0.2


def draw_map() -> OccupancyGrid:
    walls = []
    for link in ElementTree.parse(Path(__file__).parent / "../models/walls.sdf").iter("link"):
        centre, size = (np.array(link.findtext(tag).split()[:2], float) for tag in ("pose", ".//size"))
        walls.append([centre - size / 2, centre + size / 2])
    origin = np.min(walls, axis=(0, 1))
    corners = np.rint((walls - origin) / CELL_M).astype(int)
    width, height = corners.max(axis=(0, 1)).tolist()
    cells = np.zeros((height, width), int)
    for (left, bottom), (right, top) in corners:
        cells[bottom:top, left:right] = 100
    position = {"x": origin[0], "y": origin[1]}
    info = {"resolution": CELL_M, "width": width, "height": height, "origin": {"position": position}}
    return build(OccupancyGrid, {"header": {"frame_id": "map"}, "info": info, "data": cells.ravel().tolist()})


def link(parent: str, child: str, stamp: Json, **transform: Json) -> Json:
    return {"header": {"stamp": stamp, "frame_id": parent}, "child_frame_id": child, "transform": transform}


class Bridge:
    """Each public method takes the Gazebo topic of its name."""

    def __init__(self, node: Node) -> None:
        types = {"/clock": Clock, "odom": Odometry, "tf": TFMessage, "scan": LaserScan, "contacts": String}
        self._publishers = {name: node.create_publisher(kind, name, QOS["reliable"]) for name, kind in types.items()}
        node.create_publisher(OccupancyGrid, "map", QOS["latched"]).publish(draw_map())
        mount = link("base_link", "lidar", {}, translation={"z": LIDAR_HEIGHT_M})
        node.create_publisher(TFMessage, "tf_static", QOS["latched"]).publish(build(TFMessage, {"transforms": [mount]}))

    def clock(self, stamp: Json) -> None:
        self._publish("/clock", clock=stamp)

    def true_pose(self, stamp: Json, position: Json, orientation: Json, speed: float, turn_rate: float) -> None:
        robot = link("odom", "base_link", stamp, translation=position, rotation=orientation)
        self._publish("tf", transforms=[link("map", "odom", stamp), robot])
        self._publish(
            "odom",
            header=robot["header"],
            child_frame_id="base_link",
            pose={"pose": {"position": position, "orientation": orientation}},
            twist={"twist": {"linear": {"x": speed}, "angular": {"z": turn_rate}}},
        )

    def scan(self, stamp: Json, **fields: Any) -> None:
        self._publish("scan", header={"stamp": stamp, "frame_id": "lidar"}, **fields)

    def contacts(self, names: list[str]) -> None:
        self._publish("contacts", data=" ".join(names))

    def _publish(self, topic: str, **fields: Any) -> None:
        publisher = self._publishers[topic]
        publisher.publish(build(publisher.msg_type, fields))


def main() -> None:
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    node = Node("gazebo_bridge")
    bridge = Bridge(node)
    gazebo = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def drive(twist: Twist) -> None:
        print(json.dumps([twist.linear.x, twist.angular.z]), file=gazebo.stdin, flush=True)

    node.create_subscription(Twist, "cmd_vel", drive, 10)
    threading.Thread(target=rclpy.spin, args=[node], daemon=True).start()
    for line in gazebo.stdout:
        topic, fields = json.loads(line)
        getattr(bridge, topic)(**fields)


if __name__ == "__main__":
    main()
