"""A double of an action server of any type. ActionScript in support/peer.ts describes its script."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future
from wire import Json, Steps, build, load_type, plain, report


@dataclass(eq=False)
class Goal:
    handle: ServerGoalHandle
    started_at: float = field(default_factory=time.monotonic)
    stopping_since: float | None = None
    result: Future = field(default_factory=Future)


# One step of work on a goal. It gives feedback, or None once the goal is reached.
Work = Callable[[Goal], Json | None]


class ActionDouble:
    def __init__(self, node: Node, steps: Steps, name: str, type_name: str, work: Work | None = None) -> None:
        self.script: Json = {}
        self._name = name
        self._type = load_type(type_name)
        self._steps = steps
        self._work = work
        self._goals: list[Goal] = []
        self._server = ActionServer(
            node,
            self._type,
            name,
            self._execute,
            callback_group=ReentrantCallbackGroup(),
            goal_callback=self._on_goal,
            handle_accepted_callback=self._on_accepted,
            cancel_callback=self._on_cancel,
            result_timeout=10,
        )
        steps.each(self._step)

    async def _on_goal(self, request: Any) -> GoalResponse:
        self._report("requested")
        await self._steps.sleep(self.script.get("accept_after", 0))
        return GoalResponse.REJECT if self.script.get("reject") else GoalResponse.ACCEPT

    def _on_cancel(self, handle: ServerGoalHandle) -> CancelResponse:
        self._report("cancel", handle)
        return CancelResponse.REJECT if self.script.get("cancel") == "refuse" else CancelResponse.ACCEPT

    def _on_accepted(self, handle: ServerGoalHandle) -> None:
        self._report("accepted", handle, goal=plain(handle.request))
        handle.execute()

    async def _execute(self, handle: ServerGoalHandle) -> Any:
        if self.script.get("single_goal"):
            for replaced in [goal for goal in self._goals if goal.stopping_since is None]:
                self._end(replaced, "aborted")
        goal = Goal(handle)
        self._goals.append(goal)
        return await goal.result

    def _step(self) -> None:
        for goal in self._goals[: 1 if self.script.get("single_goal") else None]:
            if goal.handle.is_cancel_requested and self.script.get("cancel") != "ignore":
                self._stop(goal)
            else:
                self._run(goal)

    def _stop(self, goal: Goal) -> None:
        goal.stopping_since = goal.stopping_since or time.monotonic()
        if time.monotonic() - goal.stopping_since < self.script.get("cancel_after", 0):
            return
        # Nav2 ends the goal that waits along with the one that it stops.
        for ended in list(self._goals) if self.script.get("single_goal") else [goal]:
            self._end(ended, "canceled" if ended.handle.is_cancel_requested else "aborted")

    def _run(self, goal: Goal) -> None:
        duration = self.script.get("duration")
        feedback = self._work(goal) if self._work else self.script.get("feedback", {})
        if feedback is None or (duration is not None and time.monotonic() - goal.started_at >= duration):
            self._end(goal, self.script.get("outcome", "succeeded"), self.script.get("result"))
        elif feedback:
            goal.handle.publish_feedback(build(self._type.Feedback, feedback))

    def _end(self, goal: Goal, status: str, result: Json | None = None) -> None:
        self._goals.remove(goal)
        handle = goal.handle
        self._report(status, handle)
        {"succeeded": handle.succeed, "aborted": handle.abort, "canceled": handle.canceled}[status]()
        goal.result.set_result(build(self._type.Result, result or {}))

    def _report(self, what: str, handle: ServerGoalHandle | None = None, **fields: Any) -> None:
        goal_id = bytes(handle.goal_id.uuid).hex() if handle else None
        report(event="action", name=self._name, what=what, goalId=goal_id, atMs=time.time() * 1000, **fields)
