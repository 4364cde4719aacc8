"""What every double shares: JSON in and out, and one steady timer."""

import importlib
import json
import math
import time
from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.task import Future

Json = dict[str, Any]

STEP_SEC = 0.05


def report(**fields: Any) -> None:
    print(json.dumps(fields), flush=True)


def load_type(name: str) -> Any:
    """The class of a type such as nav_msgs/msg/Path."""
    module, _, member = name.replace("/", ".").rpartition(".")
    return getattr(importlib.import_module(module), member)


def build(message_type: Any, fields: Json) -> Any:
    """A message from JSON data. Fields that are left out keep their defaults."""
    slots = dict(zip(message_type.get_fields_and_field_types(), message_type.SLOT_TYPES, strict=True))
    return message_type(**{name: _build_field(slots[name], value) for name, value in fields.items()})


def _build_field(slot: Any, value: Any) -> Any:
    if isinstance(value, list):
        return [_build_field(slot.value_type, item) for item in value]
    if isinstance(value, dict):
        return build(load_type("/".join(slot.namespaced_name())), value)
    primitive = getattr(slot, "typename", "")
    if primitive == "octet":
        return bytes([value])
    return float(value) if primitive in ("float", "double") else value


def plain(value: Any) -> Any:
    """A message as JSON data. NaN and the infinities become null."""
    if hasattr(value, "get_fields_and_field_types"):
        return {name: plain(getattr(value, name)) for name in value.get_fields_and_field_types()}
    if isinstance(value, bytes):
        return value[0]
    if hasattr(value, "tolist") or isinstance(value, list):
        return [plain(item) for item in (value if isinstance(value, list) else value.tolist())]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def stamp(seconds: float) -> Json:
    return {"sec": int(seconds), "nanosec": int(seconds % 1 * 1e9)}


class Steps:
    """Calls back 20 times a second, whatever the simulated clock does."""

    def __init__(self, node: Node) -> None:
        self._callbacks: list[Callable[[], bool | None]] = []
        node.create_timer(STEP_SEC, self._step)

    def each(self, callback: Callable[[], bool | None]) -> None:
        """Calls it on every step, until it returns True."""
        self._callbacks.append(callback)

    async def until(self, condition: Callable[[], bool]) -> None:
        if condition():
            return
        future = Future()

        def check() -> bool:
            if condition():
                future.set_result(None)
            return future.done()

        self.each(check)
        await future

    async def sleep(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        await self.until(lambda: time.monotonic() >= end)

    def _step(self) -> None:
        for callback in list(self._callbacks):
            if callback():
                self._callbacks.remove(callback)
