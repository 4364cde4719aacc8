import type { Core, Part } from "../../runtime/part.js";
import { NAVIGATE_TO_POSE } from "../interfaces.js";

/**
 * Turns each pose on `goal_pose` into a goal that the node sends to itself, so that RViz shows it and any client can
 * cancel it. It needs no ledger: its server ends with this process.
 */
export function goalPose(core: Core): Part {
  const { link, duplicates } = core;
  const server = link.open({ kind: "actionClient", type: NAVIGATE_TO_POSE, name: "navigate_to_pose" });
  const topic = link.open({
    kind: "subscription",
    type: "geometry_msgs/msg/PoseStamped",
    name: "goal_pose",
    qos: "reliable",
    delivery: "every",
  });
  let count = 0;
  link.checkpoint(
    "goal poses",
    () => count,
    (saved) => {
      count = saved;
    },
  );
  link.listen(topic, (pose) => {
    // Zeros where the ledger's ids have a hash of the node's name.
    const goalId = "0".repeat(8) + duplicates.signature.process + (++count).toString(16).padStart(8, "0");
    link.send({ kind: "sendGoal", server, goalId, goal: { pose } });
  });
  return {};
}
