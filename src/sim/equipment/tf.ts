import { ORIGIN, type Pose2D, toPoseMessage } from "../../geometry/pose.js";
import type { Message } from "../../ros/message.js";
import type { Equipment } from "../simulation.js";

/** Publishes `map` to `odom` to `base_link`, with perfect odometry. */
export const tf: Equipment = (simulation) => {
  const { node, robot } = simulation;
  node.open([{ kind: "publisher", name: "/tf", type: "tf2_msgs/msg/TFMessage", latched: false }]);
  const transform = (parent: string, child: string, pose: Pose2D): Message => {
    const { position: translation, orientation: rotation } = toPoseMessage(pose);
    return { header: simulation.header(parent), child_frame_id: child, transform: { translation, rotation } };
  };
  return () => {
    const transforms = [transform("map", "odom", ORIGIN), transform("odom", "base_link", robot.pose)];
    node.send({ kind: "publish", topic: "/tf", message: { transforms } });
  };
};
