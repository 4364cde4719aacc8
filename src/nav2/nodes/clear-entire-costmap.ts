import { z } from "zod";
import { defineHostedLeaf } from "../../nodes/define-leaf.js";
import type { Steps } from "../../nodes/leaf.js";
import { judgeAnswer, timedOut } from "../../nodes/ros-leaf.js";
import { answerLimitMs, givenFields, recoveryCountPorts, serverTimeoutPort } from "./common-ports.js";
import { rerunEveryTick } from "./rerun-every-tick.js";

const TYPE = "nav2_msgs/srv/ClearEntireCostmap";

export const ClearEntireCostmap = rerunEveryTick(
  defineHostedLeaf({
    id: "ClearEntireCostmap",
    description: "Has a costmap forget the obstacles that it has seen.",
    inputs: {
      service_name: z.string().min(1).describe("Such as local_costmap/clear_entirely_local_costmap"),
      server_timeout: serverTimeoutPort,
      plugins: z.string().optional().describe("The layers to clear, with ; between them (after Kilted)"),
      ...recoveryCountPorts,
    },
    outputs: recoveryCountPorts,
    create(leaf) {
      const fixedName = leaf.literal("service_name");
      if (fixedName !== undefined) leaf.service(TYPE, fixedName);
      return function* (): Steps {
        const { service_name, server_timeout, plugins, number_recoveries = 0 } = leaf.read();
        const limitMs = answerLimitMs(server_timeout);
        const client = leaf.service(TYPE, service_name);
        const call = client.call(givenFields({ plugins: plugins?.split(";") }));
        leaf.write({ number_recoveries: number_recoveries + 1 });
        for (; call.response === undefined; yield) {
          if (call.trouble) return call.trouble;
          const waitedMs = leaf.host.steadyMs - (call.sentMs ?? Infinity);
          if (waitedMs >= limitMs) return timedOut(`${client.name} did not answer`, limitMs / 1000);
        }
        return judgeAnswer(client.name, call.response, undefined);
      };
    },
  }),
);
