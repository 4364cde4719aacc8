"""What the navigators are asked to do. Each scenario starts at START, and gives the point that it aims for."""

from collections.abc import Callable
from pathlib import Path

from trial import Point, Trial, pose

Scenario = Callable[[Trial], Point]
TREES = Path(__file__).with_name("trees")
# The ends of a lane between two rows of pillars, a place in it, and the end of the next lane.
START, GOAL, MIDWAY, ELSEWHERE = (-2.0, -0.55), (1.8, -0.55), (0.55, -0.55), (-0.55, 0.55)
NEARBY = (-0.9, -0.55)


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


def run_tree(trial: Trial, name: str) -> Point:
    trial.commander.goToPose(pose(NEARBY), behavior_tree=str(TREES / f"{name}.xml"))
    return NEARBY


def smooths(trial: Trial) -> Point:
    return run_tree(trial, "smoothing")


def obeys_selectors(trial: Trial) -> Point:
    trial.select_goal_checker("no_such_checker")
    run_tree(trial, "selectors")
    trial.until(lambda: "wait" in trial.requests)
    trial.select_goal_checker("general_goal_checker")
    return NEARBY


def watches_battery(trial: Trial) -> Point:
    trial.battery.percentage = 0.9
    run_tree(trial, "battery")
    trial.until(lambda: trial.distance_to(START) > 0.2)
    trial.battery.percentage = 0.1
    trial.until(lambda: "wait" in trial.requests)
    trial.battery.power_supply_status = trial.battery.POWER_SUPPLY_STATUS_CHARGING
    return NEARBY


def reads_poses(trial: Trial) -> Point:
    return run_tree(trial, "poses")


def cancels_behaviors(trial: Trial) -> Point:
    run_tree(trial, "behaviors")
    return START


WITH_STOCK_TREES = [arrives, replans, recovers, gives_up, is_preempted, is_cancelled, goes_through_poses]
WITH_OWN_TREES = [smooths, obeys_selectors, watches_battery, reads_poses, cancels_behaviors]
