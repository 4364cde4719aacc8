"""A double of a service of any type. ServiceScript in support/peer.ts describes its script."""

from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from wire import Json, Steps, build, load_type, plain, report


class ServiceDouble:
    def __init__(self, node: Node, steps: Steps, name: str, type_name: str) -> None:
        self.script: Json = {}
        self._name = name
        self._steps = steps
        node.create_service(load_type(type_name), name, self._answer, callback_group=ReentrantCallbackGroup())

    async def _answer(self, request: Any, response: Any) -> Any:
        report(event="request", name=self._name, request=plain(request))
        await self._steps.sleep(self.script.get("delay", 0))
        return build(type(response), self.script.get("response", {}))
