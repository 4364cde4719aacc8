import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import type { MessageSchema } from "../../src/ros/message.js";
import { describeContract } from "./contract.js";

const sequence = { type: "int32", array: {} } as const;
const schemas: MessageSchema[] = [
  { name: "std_msgs/msg/String", fields: { data: { type: "string" } } },
  { name: "std_srvs/srv/SetBool_Request", fields: { data: { type: "bool" } } },
  { name: "std_srvs/srv/SetBool_Response", fields: { success: { type: "bool" }, message: { type: "string" } } },
  { name: "test_msgs/action/Fibonacci_Goal", fields: { order: { type: "int32" } } },
  { name: "test_msgs/action/Fibonacci_Result", fields: { sequence } },
  { name: "test_msgs/action/Fibonacci_Feedback", fields: { sequence } },
];

describeContract("in-memory", () => {
  const graph = new MemoryGraph({ schemas });
  return {
    join: async (fullName) => graph.node(fullName),
    async until(read) {
      for (const endMs = graph.nowMs + 10_000; graph.nowMs < endMs; graph.advance(5)) {
        const value = read();
        if (value) return value;
      }
      throw new Error(`still waiting for ${read}`);
    },
  };
});
