"""Records what BehaviorTree.CPP does with each case on standard input, in the form of a case's "expect"."""

import itertools
import json
import sys

import behaviortreepy as bt


def register(factory, leaf_id, leaf, events):
    positions = {}

    def run(node):
        result = next(positions.setdefault(node.uid, itertools.cycle(leaf["returns"])))
        events.append(f"{leaf_id}:{result}")
        return getattr(bt.NodeStatus, result)

    if leaf["kind"] == "condition":
        factory.register_simple_condition(leaf_id, run)
    else:
        factory.register_simple_stateful_action(leaf_id, run, run, lambda _: events.append(f"{leaf_id}:halt"))


def write(blackboard, values):
    for key, value in values.items():
        (blackboard.set_string if isinstance(value, str) else blackboard.set_int)(key, value)


def read(blackboard, like):
    return {key: (blackboard.get_string if isinstance(like[key], str) else blackboard.get_int)(key) for key in like}


def record(case):
    events = []
    factory = bt.BehaviorTreeFactory()
    for leaf_id, leaf in case["leaves"].items():
        register(factory, leaf_id, leaf, events)
    blackboard = bt.Blackboard.create()
    write(blackboard, case["blackboard"])
    try:
        tree = factory.create_tree_from_text(case["xml"], blackboard)
    except RuntimeError:
        return "load_error"

    recording = []
    for step in case["steps"]:
        entry = {}
        try:
            if step == "tick":
                entry["status"] = tree.tick_exactly_once().name
            elif step == "tick_once":
                entry["status"] = tree.tick_once().name
            elif step == "halt":
                tree.halt_tree()
            else:
                write(blackboard, step["set"])
        except RuntimeError:
            return [*recording, {"error": True}]
        recording.append({**entry, "events": events.copy(), "blackboard": read(blackboard, case["blackboard"])})
        events.clear()
    return recording


json.dump([record(case) for case in json.load(sys.stdin)], sys.stdout)
