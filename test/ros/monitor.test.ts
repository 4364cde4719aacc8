import { connect } from "node:net";
import { describe, expect, onTestFinished } from "vitest";
import { Request, Subscriber } from "zeromq";
import { freePort, view } from "../monitor/support.js";
import { it } from "./support/rig.js";
import { until } from "./support/until.js";

const DRIVE = '<NavigateDetour goal="5;0"/>';

describe("a node with viewers", () => {
  it("cancels its goal on Ctrl-C and exits with 0, while they stay connected", async ({ rig }) => {
    const [monitor_port, groot2_port] = [await freePort(), await freePort()];
    const peer = rig.peer();
    await peer.nav2({ speed: 0 });
    await peer.scriptAction("navigate_to_pose", { cancel_after: 0.5 });
    const bridge = rig.bridge({ peer, tree: DRIVE, parameters: { monitor_port, groot2_port } });
    await peer.sees("navigate_to_pose", "accepted");

    const url = `http://127.0.0.1:${monitor_port}/`;
    await bridge.logs(url);
    const [reading, stalled] = [await view(url), await view(url)];
    stalled.response.pause();
    // Browsers open connections before they have anything to ask.
    const silent = connect(monitor_port, "127.0.0.1").on("error", () => {});
    const [groot2, notices] = [new Request({ linger: 0 }), new Subscriber({ linger: 0 })];
    onTestFinished(() => {
      silent.destroy();
      groot2.close();
      notices.close();
    });
    groot2.connect(`tcp://127.0.0.1:${groot2_port}`);
    notices.connect(`tcp://127.0.0.1:${groot2_port + 1}`);
    await groot2.send("\x02Sabcd");
    expect([...(await groot2.receive())[1]]).toEqual([1, 0, 1]);
    await until(() => reading.frames.some(({ goals }) => goals?.[0]?.state === "active"));

    bridge.signal("SIGINT");
    await peer.sees("navigate_to_pose", "cancel");
    // Under ros2 launch one Ctrl-C arrives twice.
    bridge.signal("SIGINT");
    expect(await bridge.exited).toBe(0);
    expect(peer.story("navigate_to_pose")).toEqual(["requested", "accepted", "cancel", "canceled"]);
    await reading.closed;
    expect(Object.assign({}, ...reading.frames)).toMatchObject({
      exitCode: 0,
      status: { state: "stopped" },
      goals: [{ outcome: "canceled" }],
    });
  });
});
