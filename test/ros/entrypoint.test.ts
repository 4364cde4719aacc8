import { spawnSync } from "node:child_process";
import { describe, expect } from "vitest";
import { guardedNodeUnder, inContainer, PID_NAMESPACE } from "./support/container.js";
import { childrenOf } from "./support/guardian.js";
import { it, type Rig } from "./support/rig.js";

const canUnshare = spawnSync("unshare", [...PID_NAMESPACE, "true"]).status === 0;

async function driveInContainer(rig: Rig) {
  const peer = rig.peer();
  await peer.nav2({ speed: 0 });
  await peer.scriptAction("navigate_to_pose", { cancel_after: 1 });
  const through = inContainer("/dev/null");
  const bridge = rig.bridge({ peer, tree: '<NavigateDetour goal="5;0"/>', through });
  await peer.sees("navigate_to_pose", "accepted");
  const [init = Number.NaN] = childrenOf(bridge.process.pid);
  const node = guardedNodeUnder(init);
  return { bridge, init, node, lastEvent: () => peer.story("navigate_to_pose").at(-1) };
}

describe.runIf(canUnshare).concurrent("the image's entrypoint", () => {
  it("outlasts the guardian of a killed node, and exits as the node did", async ({ rig }) => {
    const { bridge, node, lastEvent } = await driveInContainer(rig);
    process.kill(node, "SIGKILL");
    expect([await bridge.exited, lastEvent()]).toEqual([137, "canceled"]);
    expect(bridge.stderr).toMatch(/guardian confirms that the goal of \S*NavigateDetour.* has ended/);
  });

  it("passes on the signal of docker stop", async ({ rig }) => {
    const { bridge, init, lastEvent } = await driveInContainer(rig);
    process.kill(init, "SIGINT");
    expect([await bridge.exited, lastEvent()]).toEqual([0, "canceled"]);
  });
});
