"""Starts Nav2 with one navigator or the other, and stops it again."""

import os
import re
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import rclpy
from scenarios import START
from trial import Trial

STACK = Path(__file__).with_name("stack.launch.py")
LAUNCHES = {"bt_navigator": [str(STACK)], "bt_bridge": ["bt_bridge", "navigator.launch.py", f"stack:={STACK}"]}


@contextmanager
def active_stack(navigator: str, is_composed: bool, log: Path) -> Iterator[Trial]:
    """Raises a TimeoutError if Nav2's lifecycle manager does not get every node active."""
    # A shell starts a background job with SIGINT ignored, and the launch would then never stop.
    command = ["env", "--default-signal=INT"]
    command += ["ros2", "launch", "--noninteractive", *LAUNCHES[navigator], f"use_composition:={is_composed}"]
    # Nav2's container can hang as it shuts down.
    command += ["sigterm_timeout:=1", "sigkill_timeout:=1"]
    with log.open("w") as output:
        launch = subprocess.Popen(command, stdout=output, stderr=output, env={**os.environ, "PYTHONUNBUFFERED": "1"})
    rclpy.init()
    try:
        trial = Trial()

        def is_active() -> bool:
            # A simulator that is still starting misses the pose, and the planner cannot start without it.
            trial.place(START)
            return bool(re.search(r"\[lifecycle_manager\]: .*Managed nodes are active", log.read_text()))

        trial.until(is_active)
        yield trial
    finally:
        launch.send_signal(signal.SIGINT)
        launch.wait()
        rclpy.try_shutdown()


def pid_of(navigator: str, log: Path) -> int:
    return int(re.search(rf"\[{navigator}-\d+\]: process started with pid \[(\d+)\]", log.read_text())[1])
