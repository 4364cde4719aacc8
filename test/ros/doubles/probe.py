"""What a user would do with the ros2 command: echo, publish, call and send goals."""

from typing import Any

from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from wire import Json, Steps, build, load_type, plain, report, stamp

QOS = {
    "reliable": QoSProfile(depth=100),
    "latched": QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL),
    "best_effort": QoSProfile(depth=5, reliability=ReliabilityPolicy.BEST_EFFORT),
}
STATUS_NAMES = {4: "succeeded", 5: "canceled", 6: "aborted"}


class Probe:
    def __init__(self, node: Node, steps: Steps) -> None:
        self._node = node
        self._steps = steps
        self._publishers: dict[str, Any] = {}
        self._clients: dict[str, Any] = {}
        self._streams: dict[str, Json | None] = {}
        self._goals: dict[str, Any] = {}

    def echo(self, key: int, name: str, type: str, qos: str) -> None:
        def forward(message: Any) -> None:
            report(event="message", key=key, message=plain(message))

        self._node.create_subscription(load_type(type), name, forward, QOS[qos])

    async def publish(self, name: str, type: str, message: Json, qos: str) -> None:
        publisher = self._publisher(name, type, qos)
        await self._steps.until(lambda: qos == "latched" or publisher.get_subscription_count() > 0)
        publisher.publish(build(publisher.msg_type, message))

    def stream(self, name: str, type: str, message: Json | None, qos: str) -> None:
        publisher = self._publisher(name, type, qos)

        def step() -> None:
            if (fields := self._streams[name]) is None:
                return
            if "header" in publisher.msg_type.get_fields_and_field_types():
                fields = {**fields, "header": {"stamp": stamp(self._now_sec()), **fields.get("header", {})}}
            publisher.publish(build(publisher.msg_type, fields))

        if name not in self._streams:
            self._steps.each(step)
        self._streams[name] = message

    async def call(self, name: str, type: str, request: Json) -> Json:
        if name not in self._clients:
            self._clients[name] = self._node.create_client(load_type(type), name)
        client = self._clients[name]
        await self._steps.until(client.service_is_ready)
        return plain(await client.call_async(build(client.srv_type.Request, request)))

    async def send_goal(self, key: int, name: str, type: str, goal: Json) -> str | None:
        action = load_type(type)
        if name not in self._clients:
            self._clients[name] = ActionClient(self._node, action, name)
        client = self._clients[name]
        await self._steps.until(client.server_is_ready)
        handle = await client.send_goal_async(
            build(action.Goal, goal), lambda sent: report(event="message", key=key, message=plain(sent.feedback))
        )
        if not handle.accepted:
            return None
        goal_id = bytes(handle.goal_id.uuid).hex()
        self._goals[goal_id] = (handle, handle.get_result_async())
        return goal_id

    async def goal_result(self, goal_id: str) -> Json:
        response = await self._goals[goal_id][1]
        return {"status": STATUS_NAMES.get(response.status, "unknown"), "result": plain(response.result)}

    async def cancel_goal(self, goal_id: str) -> bool:
        return len((await self._goals[goal_id][0].cancel_goal_async()).goals_canceling) > 0

    def _publisher(self, name: str, type_name: str, qos: str) -> Any:
        if name not in self._publishers:
            self._publishers[name] = self._node.create_publisher(load_type(type_name), name, QOS[qos])
        return self._publishers[name]

    def _now_sec(self) -> float:
        return self._node.get_clock().now().nanoseconds / 1e9
