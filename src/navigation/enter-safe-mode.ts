import { z } from "zod";
import { defineLeaf } from "../nodes/define-leaf.js";
import type { Steps } from "../nodes/leaf.js";
import { toStamp } from "../ros/time.js";

/** One message can be lost, or be overtaken by the last command of a controller that is still stopping. */
const HOLD_S = 0.5;
const LEVEL_ERROR = 2;
const STILL = { linear: { x: 0, y: 0, z: 0 }, angular: { x: 0, y: 0, z: 0 } };

export const EnterSafeMode = defineLeaf({
  id: "EnterSafeMode",
  description: "Stops the base and raises a diagnostic. It always fails, so that nothing above reads it as recovered.",
  inputs: {
    topic_name: z.string().min(1).default("cmd_vel").describe("The topic of the base's velocity"),
    stamped: z.boolean().default(false).describe("Whether the base takes TwistStamped, and not Twist"),
    message: z.string().default("The robot could not recover, and has stopped.").describe("The diagnostic's text"),
  },
  create(leaf) {
    const openBase = (name: string, stamped: boolean): ReturnType<typeof leaf.publisher> =>
      leaf.publisher(`geometry_msgs/msg/${stamped ? "TwistStamped" : "Twist"}`, name);
    const [fixedName, fixedStamped] = [leaf.literal("topic_name"), leaf.literal("stamped")];
    if (fixedName !== undefined && fixedStamped !== undefined) openBase(fixedName, fixedStamped);
    const diagnose = leaf.publisher("diagnostic_msgs/msg/DiagnosticArray", "/diagnostics");
    const header = (): object => ({ stamp: toStamp(leaf.nowS), frame_id: leaf.robot.robotBaseFrame });

    return function* (): Steps {
      const { topic_name, stamped, message } = leaf.read();
      const drive = openBase(topic_name, stamped);
      diagnose({ header: header(), status: [{ level: LEVEL_ERROR, name: "bt_bridge: safe mode", message }] });
      for (const startS = leaf.nowS; leaf.nowS - startS < HOLD_S; yield) {
        drive(stamped ? { header: header(), twist: STILL } : STILL);
      }
      return { code: "SAFE_MODE", message };
    };
  },
});
