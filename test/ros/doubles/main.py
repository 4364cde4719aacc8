"""The other end of the ROS tests: rclpy doubles and probes, steered by JSON lines.

Each line on stdin is {"id", "op", ...arguments}, where op names a method of Peer. It is answered on stdout by
{"id", "value"} or {"id", "error"}. What the peer sees goes there too, as {"event", ...}. It ends with stdin.
A double proves how bt_bridge talks to rclpy, and nothing about the server that it stands for.
"""

import inspect
import json
import queue
import sys
import threading
import traceback
from typing import Any

import rclpy
from action_double import ActionDouble
from clock_double import ClockDouble
from nav2_double import Nav2Double
from probe import Probe
from rclpy.executors import ExternalShutdownException, SingleThreadedExecutor
from rclpy.node import Node
from service_double import ServiceDouble
from wire import Json, Steps, report


class Peer(Probe):
    """Every public method is an op."""

    def __init__(self, node: Node) -> None:
        super().__init__(node, Steps(node))
        self._actions: dict[str, ActionDouble] = {}
        self._services: dict[str, ServiceDouble] = {}
        self._clock: ClockDouble | None = None
        self._nav2 = Nav2Double(node, self._steps, self._now_sec, self._actions, self._services)

    def serve_action(self, name: str, type: str, script: Json) -> None:
        self._actions[name] = ActionDouble(self._node, self._steps, name, type)
        self.script_action(name, script)

    def script_action(self, name: str, script: Json) -> None:
        self._actions[name].script.update(script)

    def serve_service(self, name: str, type: str, script: Json) -> None:
        self._services[name] = ServiceDouble(self._node, self._steps, name, type)
        self.script_service(name, script)

    def script_service(self, name: str, script: Json) -> None:
        self._services[name].script.update(script)

    def nav2(self, **settings: Any) -> None:
        self._nav2.update(**settings)

    def clock(self, reliable: bool = False, **settings: float) -> float:
        self._clock = self._clock or ClockDouble(self._node, reliable)
        self._clock.update(**settings)
        return self._clock.now_sec

    def _now_sec(self) -> float:
        return self._clock.now_sec if self._clock else super()._now_sec()


async def obey(peer: Peer, command: Json) -> None:
    command_id = command.pop("id")
    try:
        value = getattr(peer, command.pop("op"))(**command)
        report(id=command_id, value=await value if inspect.isawaitable(value) else value)
    except Exception:
        report(id=command_id, error=traceback.format_exc())


def main() -> None:
    rclpy.init()
    node = Node("peer", start_parameter_services=False, enable_rosout=False)
    peer = Peer(node)
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    lines: queue.SimpleQueue[str] = queue.SimpleQueue()

    def read_stdin() -> None:
        for line in sys.stdin:
            lines.put(line)
            executor.wake()
        lines.put("")

    threading.Thread(target=read_stdin, daemon=True).start()
    try:
        while True:
            executor.spin_once()
            while not lines.empty():
                if not (line := lines.get()):
                    return
                executor.create_task(obey, peer, json.loads(line))
    except (KeyboardInterrupt, ExternalShutdownException):
        pass
    finally:
        node.destroy_node()
        rclpy.try_shutdown()


if __name__ == "__main__":
    main()
