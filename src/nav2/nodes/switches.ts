import { z } from "../../node-api.js";
import { defineNav2Service } from "./nav2-service.js";

/** The nodes that switch another part of Nav2. */
export const switchNodes = [
  defineNav2Service({
    id: "ReinitializeGlobalLocalization",
    description: "Has AMCL spread its particles over the whole map.",
    type: "std_srvs/srv/Empty",
  }),
  defineNav2Service({
    id: "ToggleCollisionMonitor",
    description: "Switches Nav2's collision monitor on or off. As in Nav2, any answer is a success.",
    type: "nav2_msgs/srv/Toggle",
    inputs: { enable: z.boolean().default(true).describe("On") },
    toRequest: ({ enable }) => ({ enable }),
    succeedIf: () => true,
  }),
];
