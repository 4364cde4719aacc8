"""The peer of marshalling.ts. It returns each path on /there to /back, and prints what rclpy took to do each half."""

import json
import time

import rclpy
from nav_msgs.msg import Path
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node


def main() -> None:
    rclpy.init()
    node = Node("marshalling_peer")
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    publisher = node.create_publisher(Path, "back", 1)
    received: list[Path] = []
    node.create_subscription(Path, "there", lambda path: received.append(path), 1)
    try:
        while True:
            # The thread's own time leaves out the wait for the message.
            start = time.thread_time()
            executor.spin_once()
            receive_ms = (time.thread_time() - start) * 1000
            if not received:
                continue
            path = received.pop()
            start = time.perf_counter()
            publisher.publish(path)
            send_ms = (time.perf_counter() - start) * 1000
            if path.poses:
                print(json.dumps({"sendMs": send_ms, "receiveMs": receive_ms}), flush=True)
            del path
    except Exception:
        # SIGTERM shuts rclpy down under the loop, and what that raises depends on the moment.
        if rclpy.ok():
            raise


if __name__ == "__main__":
    main()
