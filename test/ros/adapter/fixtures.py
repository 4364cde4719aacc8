"""Streams ROS's own test_msgs fixtures on out/TYPE, and judges what comes back on back/TYPE.

It prints "complete TYPE" once every fixture and the default message have come back, and "wrong TYPE" for anything else.
"""

import sys

import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from test_msgs import message_fixtures, msg


def exchange(node: Node, name: str) -> None:
    message_type = getattr(msg, name)
    fixtures = message_fixtures.get_test_msg(name)
    expected = [*fixtures, message_type()]
    missing = list(expected)
    publisher = node.create_publisher(message_type, f"out/{name}", 10)

    def publish() -> None:
        for fixture in fixtures if missing else []:
            publisher.publish(fixture)

    def judge(message: object) -> None:
        if message not in expected:
            print(f"wrong {name} {message}", flush=True)
        elif message in missing:
            missing[:] = [other for other in missing if other != message]
            if not missing:
                print(f"complete {name}", flush=True)

    node.create_subscription(message_type, f"back/{name}", judge, 100)
    node.create_timer(0.2, publish)


def main() -> None:
    rclpy.init()
    node = Node("fixtures")
    for name in sys.argv[1:]:
        exchange(node, name)
    try:
        rclpy.spin(node)
    except ExternalShutdownException:
        pass


if __name__ == "__main__":
    main()
