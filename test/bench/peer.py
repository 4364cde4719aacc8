"""The rclpy side of the node and soak benchmarks. Usage: peer.py ROLE. It prints JSON lines."""

import json
import os
import random
import struct
import sys
import time

import rclpy
from action_msgs.msg import GoalStatusArray
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from rclpy.action import ActionClient, ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.node import Node
from rclpy.qos import qos_profile_action_status_default
from rclpy.serialization import serialize_message
from test_msgs.action import Fibonacci

TICKS_BEFORE_HALT = 3


def say(**fields: object) -> None:
    print(json.dumps(fields), flush=True)


def now_ms() -> float:
    """The same clock as Node's process.hrtime."""
    return time.monotonic_ns() / 1e6


def server(node: Node) -> object:
    """A goal of order 0 runs until it is cancelled. Any other ends by itself within that many milliseconds."""
    running: list[tuple[ServerGoalHandle, float]] = []

    def on_accepted(goal: ServerGoalHandle) -> None:
        running.append((goal, now_ms() + (random.uniform(0, goal.request.order) or float("inf"))))

    def on_cancel(_goal: ServerGoalHandle) -> CancelResponse:
        say(cancelMs=now_ms())
        return CancelResponse.ACCEPT

    def finish(goal: ServerGoalHandle) -> Fibonacci.Result:
        (goal.canceled if goal.is_cancel_requested else goal.succeed)()
        return Fibonacci.Result()

    def sweep() -> None:
        for entry in [entry for entry in running if entry[0].is_cancel_requested or entry[1] <= now_ms()]:
            running.remove(entry)
            entry[0].execute(finish)

    node.create_timer(0.01, sweep)
    node.create_timer(1, lambda: say(running=len(running)))
    return ActionServer(
        node,
        Fibonacci,
        "work",
        finish,
        handle_accepted_callback=on_accepted,
        cancel_callback=on_cancel,
        result_timeout=1,
    )


def paths(node: Node) -> object:
    publisher = node.create_publisher(Path, "plan", 1)
    path = serialize_message(Path(poses=[PoseStamped() for _ in range(2000)]))
    return node.create_timer(0.2, lambda: publisher.publish(path))


def statuses(node: Node) -> object:
    """An action that repeats 10,000 ended goals at 50 Hz. One goal is new in each list, and one has expired."""
    feedback = node.create_publisher(Fibonacci.Impl.FeedbackMessage, "busy/_action/feedback", 1)
    publisher = node.create_publisher(GoalStatusArray, "busy/_action/status", qos_profile_action_status_default)
    ids = [os.urandom(16) for _ in range(10_000)]
    stamp_and_succeeded = bytes(8) + b"\x04"

    def publish() -> None:
        ids[:] = [*ids[1:], os.urandom(16)]
        # As CDR, in which every stamp but the first is padded. rclpy's own encoder is too slow for this rate.
        first = b"\0\1\0\0" + struct.pack("<I", len(ids)) + ids[0] + stamp_and_succeeded
        rest = bytes(3) + stamp_and_succeeded
        publisher.publish(first + rest.join(ids[1:]) + rest)
        if publisher.get_subscription_count() > 0:
            say(heard=True)

    return feedback, node.create_timer(0.02, publish)


def client(node: Node) -> object:
    """As the tree in node.ts: at 100 Hz, send a goal, let it run a few ticks, cancel it, and wait for its end."""
    action = ActionClient(node, Fibonacci, "work")
    node.create_subscription(Path, "plan", lambda _path: None, 1)
    action.wait_for_server()

    def steps():
        while True:
            reply = action.send_goal_async(Fibonacci.Goal())
            # A request to a server that was only just discovered can go unanswered.
            deadline_ms = now_ms() + 2000
            while not reply.done() and now_ms() < deadline_ms:
                yield
            if not reply.done():
                continue
            result = reply.result().get_result_async()
            yield from range(TICKS_BEFORE_HALT)
            halts.append(now_ms())
            reply.result().cancel_goal_async()
            while not result.done():
                yield

    def tick() -> None:
        ticks.append(now_ms())
        next(run)
        if len(halts) > int(sys.argv[2]):
            say(halts=halts[:-1], ticks=ticks)
            sys.exit()

    halts: list[float] = []
    ticks: list[float] = []
    run = steps()
    return node.create_timer(0.01, tick)


def idle(node: Node) -> object:
    first = iter([True])
    return node.create_timer(0.02, lambda: next(first, False) and say(msg="Run 1 started"))


rclpy.init()
peer = rclpy.create_node(f"bench_{sys.argv[1]}")
roles = {"server": server, "paths": paths, "statuses": statuses, "client": client, "idle": idle}
kept_alive = roles[sys.argv[1]](peer)
try:
    rclpy.spin(peer)
except rclpy.executors.ExternalShutdownException:
    pass
