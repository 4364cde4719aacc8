"""A double of a robot and of Nav2's servers, with the rates and the noisy numbers that decide a recording's size.

Usage: recorded_robot.py idle|driving|camera
"""

import math
import os
import random
import sys
import time

import rclpy
from geometry_msgs.msg import Pose, PoseStamped, TransformStamped
from nav2_msgs.action import ComputePathToPose, FollowPath
from nav_msgs.msg import Odometry
from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.node import Node
from rclpy.serialization import serialize_message
from sensor_msgs.msg import Image
from tf2_msgs.msg import TFMessage

TRIP_M = 15.0
SPEED_M_PER_S = 0.5
POSE_SPACING_M = 0.05


def noisy(value: float) -> float:
    return value + random.gauss(0, 1e-3)


def pose_at(metres: float) -> Pose:
    pose = Pose()
    pose.position.x, pose.position.y = noisy(metres), noisy(math.sin(metres))
    return pose


class Robot:
    def __init__(self, node: Node, drives: bool) -> None:
        self.node = node
        self.trip_start: float | None = None
        self.following: ServerGoalHandle | None = None
        self.tf = node.create_publisher(TFMessage, "tf", 100)
        self.odom = node.create_publisher(Odometry, "odom", 10)
        self.goals = node.create_publisher(PoseStamped, "goal_pose", 1)
        self.planner = ActionServer(node, ComputePathToPose, "compute_path_to_pose", self.plan)
        self.controller = ActionServer(
            node,
            FollowPath,
            "follow_path",
            self.finish,
            handle_accepted_callback=self.follow,
            cancel_callback=lambda _goal: CancelResponse.ACCEPT,
        )
        node.create_timer(1 / 30, self.publish_odometry)
        node.create_timer(1 / 10, lambda: self.publish_tf("map", "odom"))
        node.create_timer(1 / 20, lambda: self.publish_tf("base_link", "wheel_left", "wheel_right"))
        node.create_timer(1 / 20, self.control)
        if drives:
            node.create_timer(1, self.ask_for_trip)

    @property
    def metres(self) -> float:
        return 0.0 if self.trip_start is None else min(TRIP_M, (time.monotonic() - self.trip_start) * SPEED_M_PER_S)

    def publish_tf(self, parent: str, *children: str) -> None:
        transforms = [TransformStamped(child_frame_id=child) for child in children]
        for each in transforms:
            each.header.stamp, each.header.frame_id = self.node.get_clock().now().to_msg(), parent
            # As a localiser does, it repeats its correction until it has a new one.
            random.seed(int(time.time()) if parent == "map" else None)
            yaw = noisy(0.0)
            each.transform.rotation.z, each.transform.rotation.w = math.sin(yaw / 2), math.cos(yaw / 2)
            if parent != "base_link":
                at = pose_at(self.metres if parent == "odom" else 0.0).position
                each.transform.translation.x, each.transform.translation.y = at.x, at.y
        random.seed()
        self.tf.publish(TFMessage(transforms=transforms))

    def publish_odometry(self) -> None:
        odometry = Odometry(child_frame_id="base_link")
        odometry.header.stamp, odometry.header.frame_id = self.node.get_clock().now().to_msg(), "odom"
        odometry.pose.pose = pose_at(self.metres)
        odometry.twist.twist.linear.x, odometry.twist.twist.angular.z = noisy(SPEED_M_PER_S), noisy(0.0)
        self.odom.publish(odometry)
        self.publish_tf("odom", "base_link")

    def ask_for_trip(self) -> None:
        if self.trip_start is None:
            goal = PoseStamped(pose=pose_at(TRIP_M))
            goal.header.frame_id = "map"
            self.goals.publish(goal)

    def plan(self, goal: ServerGoalHandle) -> ComputePathToPose.Result:
        self.trip_start = self.trip_start or time.monotonic()
        result, start = ComputePathToPose.Result(), self.metres
        result.path.header.stamp, result.path.header.frame_id = self.node.get_clock().now().to_msg(), "map"
        result.path.poses = [
            PoseStamped(header=result.path.header, pose=pose_at(start + step * POSE_SPACING_M))
            for step in range(2 + int((TRIP_M - start) / POSE_SPACING_M))
        ]
        goal.succeed()
        return result

    def follow(self, goal: ServerGoalHandle) -> None:
        if self.following:
            self.following.execute()
        self.following = goal

    def finish(self, goal: ServerGoalHandle) -> FollowPath.Result:
        (goal.canceled if goal.is_cancel_requested else goal.abort if self.following else goal.succeed)()
        return FollowPath.Result()

    def control(self) -> None:
        goal = self.following
        if goal and self.metres < TRIP_M and not goal.is_cancel_requested:
            goal.publish_feedback(
                FollowPath.Feedback(distance_to_goal=TRIP_M - self.metres, speed=noisy(SPEED_M_PER_S))
            )
        elif goal:
            self.following = self.trip_start = None
            goal.execute()


def camera(node: Node) -> object:
    publisher = node.create_publisher(Image, "camera", 1)
    image = Image(width=1920, height=1080, encoding="rgb8", step=3 * 1920)
    image.data.frombytes(os.urandom(3 * 1920 * 1080))
    frame = serialize_message(image)
    return node.create_timer(1 / 30, lambda: publisher.publish(frame))


rclpy.init()
peer = rclpy.create_node("recorded_robot")
kept_alive = camera(peer) if sys.argv[1] == "camera" else Robot(peer, sys.argv[1] == "driving")
try:
    rclpy.spin(peer)
except rclpy.executors.ExternalShutdownException:
    pass
