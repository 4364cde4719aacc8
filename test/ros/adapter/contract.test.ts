import { describeContract } from "../../adapters/contract.js";
import type { Until } from "../../adapters/recorder.js";
import { until } from "../support/until.js";
import { join } from "./join.js";

describeContract("rclnodejs", () => ({
  async join(fullName) {
    const slash = fullName.lastIndexOf("/");
    const rosArgs = ["-r", `__ns:=${fullName.slice(0, slash) || "/"}`, "-r", `__node:=${fullName.slice(slash + 1)}`];
    return (await join(rosArgs)).transport;
  },
  until: until as Until,
}));
