"""Gives the same goals to Nav2's bt_navigator and to bt_bridge in its place, and prints what each did.

With Nav2 and a colcon build of bt_bridge sourced: test/ros/run.sh --exec python3 -B test/nav2/compare/main.py JOB
"""

import argparse
import itertools
import math
import sys
import tempfile
import time
from pathlib import Path

import cost
from scenarios import START, WITH_OWN_TREES, WITH_STOCK_TREES, Scenario
from stack import LAUNCHES, active_stack, pid_of
from trial import Trial

BRING_UPS = 50


def shortened(requests: list[str]) -> str:
    words = " ".join(requests).replace("plan follow", "plan+follow").split()
    runs = ((word, len(list(run))) for word, run in itertools.groupby(words))
    return ", ".join(word if count == 1 else f"{word} ×{count}" for word, count in runs)


def play(trial: Trial, scenario: Scenario) -> tuple[object, ...]:
    """Gives all that should not depend on the navigator."""
    commander = trial.commander
    trial.set_boxes()
    trial.place(START)
    commander.clearAllCostmaps()
    trial.place(START)
    goal = scenario(trial)
    trial.until(commander.isTaskComplete)
    trial.pause(2)
    short = trial.distance_to(goal)
    trial.pause(1)
    motion = "stands" if math.isclose(short, trial.distance_to(goal), abs_tol=0.002) else "STILL MOVES"
    result = commander.result_future.result().result
    ending = commander.getResult().name, result.error_code, commander.getFeedback().number_of_recoveries, motion
    print("{}: {}, code {}, {} recoveries, {},".format(scenario.__name__, *ending), end=" ")
    print(f"{short:.2f} m short {result.error_msg!r}\n  {shortened(trial.requests)}\n  {trial.verdicts}", flush=True)
    return *ending, trial.requests, trial.verdicts


def play_all(scenarios: list[Scenario], is_composed: bool, logs: Path) -> list[str]:
    """Gives the names of the scenarios in which the navigators differed."""
    records = []
    for navigator in LAUNCHES:
        with active_stack(navigator, is_composed, logs / f"{navigator}.log") as trial:
            print(f"== {navigator}")
            records.append([play(trial, scenario) for scenario in scenarios])
    return [scenario.__name__ for scenario, theirs, ours in zip(scenarios, *records, strict=True) if theirs != ours]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["stock-trees", "own-trees", "cost", "bring-ups"])
    parser.add_argument("--composed", action="store_true", help="load Nav2's servers into one container")
    given = parser.parse_args()
    if given.job == "cost" and given.composed:
        parser.error("in a container, bt_navigator has no cost of its own to read")
    logs = Path(tempfile.mkdtemp(prefix="bt-bridge-compare-"))
    print(f"The logs are in {logs}", flush=True)
    if given.job == "stock-trees":
        # How often these trees replan depends on how long the drive takes, so they are for reading.
        play_all(WITH_STOCK_TREES, given.composed, logs)
    elif given.job == "own-trees":
        if differing := play_all(WITH_OWN_TREES, given.composed, logs):
            sys.exit(f"The navigators differ in: {', '.join(differing)}")
        print("The navigators agree.")
    elif given.job == "cost":
        for navigator in LAUNCHES:
            log = logs / f"{navigator}.log"
            with active_stack(navigator, False, log) as trial:
                print(navigator, cost.measure(trial, pid_of(navigator, log)), flush=True)
    else:
        for number in range(1, BRING_UPS + 1):
            start_s = time.monotonic()
            with active_stack("bt_bridge", given.composed, logs / f"{number}.log"):
                print(f"{number}: active after {time.monotonic() - start_s:.1f} s", flush=True)


if __name__ == "__main__":
    main()
