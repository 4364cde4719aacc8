"""Times BehaviorTree.CPP and py_trees, in CPU time, on the trees given as JSON on standard input."""

import json
import statistics
import sys
import time
from xml.etree import ElementTree

import behaviortreepy as bt
import py_trees

BATCH_NS = 50_000_000
BATCHES = 5
ONE_NODE = '<root BTCPP_format="4"><BehaviorTree ID="Main"><AlwaysSuccess/></BehaviorTree></root>'


def nanoseconds_per_call(work):
    def batch(calls):
        start = time.process_time_ns()
        for _ in range(calls):
            work()
        return time.process_time_ns() - start

    calls = 1
    while batch(calls) < BATCH_NS:
        calls *= 2
    return statistics.median(batch(calls) / calls for _ in range(BATCHES))


def load(xml, values):
    blackboard = bt.Blackboard.create()
    setters = {int: blackboard.set_int, float: blackboard.set_double, str: blackboard.set_string}
    for key, value in values.items():
        setters[type(value)](key, value)
    return bt.BehaviorTreeFactory().create_tree_from_text(xml, blackboard)


def load_nanoseconds(xml):
    """Leaves out making the factory and destroying the tree."""
    factory = bt.BehaviorTreeFactory()
    start = time.process_time_ns()
    tree = factory.create_tree_from_text(xml)
    elapsed = time.process_time_ns() - start
    del tree
    return elapsed


def to_py_trees(element):
    """Raises KeyError for a node that py_trees has no match for, such as a script."""
    children = [to_py_trees(child) for child in element]
    return {
        "Sequence": lambda: py_trees.composites.Sequence("sequence", True, children),
        "Fallback": lambda: py_trees.composites.Selector("fallback", True, children),
        "Inverter": lambda: py_trees.decorators.Inverter("inverter", children[0]),
        "AlwaysSuccess": lambda: py_trees.behaviours.Success("success"),
        "AlwaysFailure": lambda: py_trees.behaviours.Failure("failure"),
    }[element.tag]()


def time_py_trees(xml):
    try:
        return nanoseconds_per_call(to_py_trees(ElementTree.fromstring(xml)[0][0]).tick_once)
    except KeyError:
        return None


def measure(xml, values, call_ns):
    tree = load(xml, values)
    for _ in range(1000):
        status = tree.tick_exactly_once()
    after = {key: tree.root_blackboard().get_double(key) for key in "abcr"}
    return {
        "check": {"status": status.name, **after},
        "cppNs": nanoseconds_per_call(tree.tick_exactly_once) - call_ns,
        "pyTreesNs": time_py_trees(xml),
    }


def scale(xml):
    return {
        "tickNs": nanoseconds_per_call(load(xml, {}).tick_exactly_once),
        "loadNs": statistics.median(load_nanoseconds(xml) for _ in range(BATCHES)),
    }


request = json.load(sys.stdin)
# The cost of calling from Python is not BehaviorTree.CPP's, so the tick of a one-node tree is taken off.
one_node_ns = nanoseconds_per_call(load(ONE_NODE, {}).tick_exactly_once)
answer = {
    "ticks": [measure(xml, request["values"], one_node_ns) for xml in request["ticked"]],
    "sizes": [scale(xml) for xml in request["sized"]],
}
json.dump(answer, sys.stdout)
