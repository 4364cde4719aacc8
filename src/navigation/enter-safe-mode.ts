import { z } from "zod";
import { defineLeaf, type Steps, toStamp } from "../node-api.js";

/** One message can be lost, or be overtaken by the last command of a controller that is still stopping. */
const HOLD_S = 0.5;
const LEVEL_ERROR = 2;
const TWIST = "geometry_msgs/msg/Twist";
const TWIST_STAMPED = "geometry_msgs/msg/TwistStamped";
const STILL = { linear: { x: 0, y: 0, z: 0 }, angular: { x: 0, y: 0, z: 0 } };

export const EnterSafeMode = defineLeaf({
  id: "EnterSafeMode",
  description: "Stops the base and raises a diagnostic. It always fails, so that nothing above reads it as recovered.",
  inputs: {
    topic_name: z.string().min(1).default("cmd_vel").describe("The topic of the base's velocity"),
    stamped: z
      .boolean()
      .optional()
      .describe("Whether to send TwistStamped, and not Twist. Unless given, as the subscriber has it"),
    message: z.string().default("The robot could not recover, and has stopped.").describe("The diagnostic's text"),
  },
  create(leaf) {
    /** Undefined until the type is known: a process can publish only one type on a topic. */
    function typeFor(topic: string, stamped: boolean | undefined): string | undefined {
      const heard = leaf.subscriberTypes(topic) ?? [];
      if (stamped !== undefined) return stamped ? TWIST_STAMPED : TWIST;
      return [TWIST, TWIST_STAMPED].find((type) => heard.includes(type));
    }

    function whyUnheard(topic: string, type: string): string | undefined {
      const heard = leaf.subscriberTypes(topic);
      if (heard === undefined || heard.includes(type)) return undefined;
      const instead = heard.length > 0 ? `, only with ${heard.join(" and ")}` : "";
      return `The robot could not recover, and may still be moving: nothing subscribes to ${topic} with ${type}${instead}. Check the ports topic_name and stamped.`;
    }

    // Opened ahead of need where it can be, so that the base has discovered it by then.
    const fixedName = leaf.literal("topic_name");
    const fixedStamped = leaf.literal("stamped");
    const fixedType = fixedName && typeFor(fixedName, fixedStamped);
    if (fixedType && (fixedStamped !== undefined || !leaf.has("stamped"))) leaf.publisher(fixedType, fixedName);
    const diagnose = leaf.publisher("diagnostic_msgs/msg/DiagnosticArray", "/diagnostics");
    const header = (): object => ({ stamp: toStamp(leaf.nowS), frame_id: leaf.robot.robotBaseFrame });

    return function* (): Steps {
      const { topic_name: topic, stamped, message: stopped } = leaf.read();
      const type = typeFor(topic, stamped) ?? TWIST;
      const drive = leaf.publisher(type, topic);
      const unheard = whyUnheard(topic, type);
      const message = unheard ?? stopped;
      if (unheard) leaf.log("error", unheard);
      diagnose({ header: header(), status: [{ level: LEVEL_ERROR, name: "bt_bridge: safe mode", message }] });
      for (const startS = leaf.elapsedS; leaf.elapsedS - startS < HOLD_S; yield) {
        drive(type === TWIST ? STILL : { header: header(), twist: STILL });
      }
      return { code: "SAFE_MODE", message };
    };
  },
});
