"""Gives the same goals to Nav2's bt_navigator and to bt_bridge in its place, and prints what each did.

With Nav2 and a colcon build of bt_bridge sourced: test/ros/run.sh --exec python3 -B test/nav2/compare/main.py
"""

import itertools
import math
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import rclpy
from trial import Point, Trial, pose

STACK = Path(__file__).with_name("stack.launch.py")
LAUNCHES = {"bt_navigator": [str(STACK)], "bt_bridge": ["bt_bridge", "navigator.launch.py", f"stack:={STACK}"]}
# The ends of a lane between two rows of pillars, a place in it, and the end of the next lane.
START, GOAL, MIDWAY, ELSEWHERE = (-2.0, -0.55), (1.8, -0.55), (0.55, -0.55), (-0.55, 0.55)
IDLE_S = 20


def set_off(trial: Trial) -> None:
    trial.commander.goToPose(pose(GOAL))
    trial.until(lambda: trial.distance_to(START) > 0.7)


def arrives(trial: Trial) -> Point:
    set_off(trial)
    return GOAL


def replans(trial: Trial) -> Point:
    set_off(trial)
    trial.set_boxes(MIDWAY)

    def has_arrived() -> bool:
        if trial.distance_to(MIDWAY) < 0.4:
            raise AssertionError("the robot drove into the box")
        return trial.commander.isTaskComplete()

    trial.until(has_arrived)
    return GOAL


def cover_goal(trial: Trial) -> None:
    trial.set_boxes(GOAL, side=1.2)
    trial.pause(2)
    trial.commander.goToPose(pose(GOAL))


def recovers(trial: Trial) -> Point:
    cover_goal(trial)
    trial.until(lambda: "wait" in trial.requests)
    trial.set_boxes()
    return GOAL


def gives_up(trial: Trial) -> Point:
    cover_goal(trial)
    return GOAL


def is_preempted(trial: Trial) -> Point:
    set_off(trial)
    trial.commander.goToPose(pose(ELSEWHERE))
    return ELSEWHERE


def is_cancelled(trial: Trial) -> Point:
    set_off(trial)
    trial.commander.cancelTask()
    return GOAL


def goes_through_poses(trial: Trial) -> Point:
    trial.commander.goThroughPoses([pose(ELSEWHERE), pose(MIDWAY), pose(GOAL)])
    return GOAL


SCENARIOS = [arrives, replans, recovers, gives_up, is_preempted, is_cancelled, goes_through_poses]


def usage(pid: int) -> tuple[float, int]:
    """CPU seconds so far, and resident MB."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return seconds, round(int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20)


def meter(pid: int) -> Callable[[], str]:
    start_s, (start_cpu_s, _) = time.monotonic(), usage(pid)

    def read() -> str:
        seconds, (cpu_s, megabytes) = time.monotonic() - start_s, usage(pid)
        return f"{seconds:.1f} s, {100 * (cpu_s - start_cpu_s) / seconds:.1f}% CPU, {megabytes} MB"

    return read


def shortened(requests: list[str]) -> str:
    words = " ".join(requests).replace("plan follow", "plan+follow").split()
    runs = ((word, len(list(run))) for word, run in itertools.groupby(words))
    return ", ".join(word if count == 1 else f"{word} ×{count}" for word, count in runs)


def play(trial: Trial, scenario: Callable[[Trial], Point], pid: int) -> None:
    commander = trial.commander
    trial.set_boxes()
    trial.place(START)
    commander.clearAllCostmaps()
    trial.place(START)
    read_meter = meter(pid)
    goal = scenario(trial)
    trial.until(commander.isTaskComplete)
    cost = read_meter()
    trial.pause(1)
    short = trial.distance_to(goal)
    trial.pause(1)
    if not math.isclose(short, trial.distance_to(goal), abs_tol=0.002):
        raise AssertionError("the robot still moves")
    result = commander.result_future.result().result
    print(f"{scenario.__name__}: {commander.getResult().name}, code {result.error_code} {result.error_msg!r},", end=" ")
    print(f"{commander.getFeedback().number_of_recoveries} recoveries, {short:.2f} m short, {cost}")
    print(f"  {shortened(trial.requests)}", flush=True)


def compare(name: str, log: Path) -> None:
    with log.open("w") as output:
        environment = {**os.environ, "PYTHONUNBUFFERED": "1"}
        command = ["ros2", "launch", "--noninteractive", *LAUNCHES[name]]
        launch = subprocess.Popen(command, stdout=output, stderr=output, env=environment)
    rclpy.init()
    try:
        trial = Trial()
        trial.place(START)
        trial.commander.waitUntilNav2Active(localizer="robot_localization")
        pid = int(re.search(rf"\[{name}-\d+\]: process started with pid \[(\d+)\]", log.read_text())[1])
        print(f"== {name}, logged in {log}")
        for scenario in SCENARIOS:
            play(trial, scenario, pid)
        read_meter = meter(pid)
        trial.pause(IDLE_S)
        print(f"idle: {read_meter()}", flush=True)
    finally:
        launch.send_signal(signal.SIGINT)
        launch.wait()
        rclpy.try_shutdown()


if __name__ == "__main__":
    logs = Path(tempfile.mkdtemp(prefix="bt-bridge-compare-"))
    for navigator in sys.argv[1:] or LAUNCHES:
        compare(navigator, logs / f"{navigator}.log")
