"""A double for NavigateToPose in the manner of the ROS tutorial: one thread, which sleeps through each goal."""

import sys
import time

import rclpy
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionServer
from rclpy.action.server import ServerGoalHandle


def execute(goal: ServerGoalHandle) -> NavigateToPose.Result:
    time.sleep(float(sys.argv[1]))
    goal.succeed()
    return NavigateToPose.Result()


rclpy.init()
node = rclpy.create_node("plain_server")
server = ActionServer(node, NavigateToPose, "navigate_to_pose", execute)
rclpy.spin(node)
