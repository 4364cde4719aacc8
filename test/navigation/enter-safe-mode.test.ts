import { describe, expect, it } from "vitest";
import { EnterSafeMode } from "../../src/navigation/enter-safe-mode.js";
import { startNode } from "../runtime/harness.js";

const [TWIST, STAMPED] = ["geometry_msgs/msg/Twist", "geometry_msgs/msg/TwistStamped"];

/** The in-memory graph knows no types, so the test says what a real one would. */
function enter(types, ports = "") {
  const node = startNode(`<EnterSafeMode ${ports}/>`, { leaves: [EnterSafeMode] });
  if (types) node.runtime.step({ kind: "subscribers", topic: "/cmd_vel", types });
  node.untilState("failed");
  const [velocity] = node.published("/cmd_vel");
  return { sent: "twist" in velocity ? STAMPED : TWIST, said: node.runtime.status.reason.message, node };
}

describe("EnterSafeMode", () => {
  it.each([
    [[STAMPED], STAMPED],
    [[TWIST], TWIST],
    [undefined, TWIST],
  ])("with the subscribers %j sends %s", (types, type) => {
    const { sent, said, node } = enter(types);
    expect([sent, said, node.logs("error")]).toEqual([type, expect.stringContaining("has stopped"), []]);
  });

  it.each([
    [[], "", `nothing subscribes to cmd_vel with ${TWIST}.`],
    [[STAMPED], 'stamped="false"', `only with ${STAMPED}`],
  ])("with the subscribers %j and the ports '%s' does not claim a stop", (types, ports, text) => {
    const { said, node } = enter(types, ports);
    expect(said).toContain(text);
    expect(node.logs("error")).toEqual([expect.stringContaining(said)]);
    expect(JSON.stringify(node.published("/diagnostics"))).not.toContain("has stopped");
  });
});
