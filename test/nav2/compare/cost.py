"""What a navigator costs, together with the processes that it has started."""

import os
import re
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from geometry_msgs.msg import Twist
from scenarios import GOAL, START
from trial import Trial, pose

IDLE_S = 15
STARTS = 9
# Node.js compiles as it runs, so the first trips cost more than those of a robot that has been up for a while.
TRIPS = 4


def family(pid: int) -> list[int]:
    children = [
        int(child) for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()
    ]
    return [pid, *(member for child in children for member in family(child))]


def cpu_s(pid: int) -> float:
    stats = (Path(f"/proc/{member}/stat").read_text().rpartition(")")[2].split() for member in family(pid))
    return sum(int(fields[11]) + int(fields[12]) for fields in stats) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int, kind: str) -> int:
    return round(int(re.search(rf"{kind}: +(\d+) kB", Path(f"/proc/{pid}/smaps_rollup").read_text())[1]) / 1024)


def cpu_percent(pid: int, work: Callable[[], None]) -> float:
    start_s, start_cpu_s = time.monotonic(), cpu_s(pid)
    work()
    return round(100 * (cpu_s(pid) - start_cpu_s) / (time.monotonic() - start_s), 1)


def start_ms(trial: Trial) -> float:
    """From sending a goal to the controller's first command."""
    heard_s: list[float] = []
    listener = trial.commander.create_subscription(Twist, "cmd_vel_nav", lambda _: heard_s.append(time.monotonic()), 10)
    trial.place(START)
    heard_s.clear()
    sent_s = time.monotonic()
    trial.commander.goToPose(pose(GOAL))
    trial.until(lambda: heard_s)
    trial.commander.cancelTask()
    trial.until(trial.commander.isTaskComplete)
    trial.commander.destroy_subscription(listener)
    return 1000 * (heard_s[0] - sent_s)


def measure(trial: Trial, pid: int) -> dict[str, object]:
    def there_and_back() -> None:
        for goal in (GOAL, START):
            trial.commander.goToPose(pose(goal))
            trial.until(trial.commander.isTaskComplete)
            if trial.distance_to(goal) > 0.3:
                raise AssertionError("the robot did not arrive")

    # Nothing of Nav2 or RViz subscribes to it.
    trial.commander.destroy_subscription(trial.tree_log)
    trips = [cpu_percent(pid, there_and_back) for _ in range(TRIPS)]
    starts_ms = [round(start_ms(trial)) for _ in range(STARTS)]
    return {
        "CPU on each trip there and back, %": trips,
        "goal to cmd_vel, median ms": statistics.median(starts_ms),
        "goal to cmd_vel, each ms": starts_ms,
        "CPU idle, %": cpu_percent(pid, lambda: trial.pause(IDLE_S)),
        "resident MB, each process": [megabytes(member, "Rss") for member in family(pid)],
        "proportional MB, together": sum(megabytes(member, "Pss") for member in family(pid)),
        "load": round(os.getloadavg()[0], 1),
    }
