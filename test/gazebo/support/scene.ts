import { join } from "node:path";
import { distance } from "../../../src/geometry/pose.js";
import { it as onRobot, type Robot } from "../../nav2/robot.js";
import type { Json } from "../../ros/support/peer.js";
import { Gazebo } from "./gazebo.js";
import { GOAL, START } from "./room.js";
import { trailModel } from "./trail.js";

interface Scene {
  gazebo: Gazebo;
  /** What the contact sensor has reported. */
  contacts: Json[];
  /** Runs the shipped navigation tree, from the start to the goal. */
  navigate: () => ReturnType<Robot["start"]>;
}

/** `it`, with the robot at the start of an empty room. Afterwards it takes a picture, and tidies up. */
export const it = onRobot.extend<{ scene: Scene }>({
  scene: async ({ rig, robot, task }, use) => {
    const { peer, track } = robot;
    const gazebo = new Gazebo();
    const contacts = await peer.echo("contacts", "std_msgs/msg/String");
    await use({ gazebo, contacts, navigate: () => robot.start({ values: { goal: GOAL } }) });

    await gazebo.setPaused(false);
    await robot.stop();
    await gazebo.add("trail", rig.file("trail.sdf", trailModel(track.fixes, robot.statuses)));
    const name = task.name.replace(/:.*/, "").replaceAll(" ", "-");
    await gazebo.photograph(join(process.env.GAZEBO_OUTPUT ?? "", `${name}.png`));

    await Promise.all([gazebo.removeAll(), gazebo.placeRobot(START)]);
    await track.within(5, "the robot is back at the start", () => distance(track.pose, START) < 0.05);
    if (process.env.GAZEBO_NAVIGATION !== "nav2") return;
    await track.wait(1);
    for (const costmap of ["local_costmap", "global_costmap"]) {
      await peer.call(`${costmap}/clear_entirely_${costmap}`, "nav2_msgs/srv/ClearEntireCostmap");
    }
  },
});
