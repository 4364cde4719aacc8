import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, vi } from "vitest";
import { it } from "./support/rig.js";
import { until } from "./support/until.js";

/** For more than CI has time for: `CRASHES=10 CRASH_RIGS=5 npm run test:ros -- test/ros/missions.test.ts`. */
const CRASHES = Number(process.env.CRASHES ?? 4);
const RIGS = Array.from({ length: Number(process.env.CRASH_RIGS ?? 1) }, (_, index) => index + 1);

const NAVIGATE = "nav2_msgs/action/NavigateToPose";
const DOCK = "nav2_msgs/action/DockRobot";
const BATTERY = "sensor_msgs/msg/BatteryState";

const withoutRepeats = (items) => items.filter((item, index) => item !== items[index - 1]);

describe.concurrent("a mission, against doubles in rclpy", () => {
  it("pauses, is paused by a signal too, and goes on in a new process", async ({ rig }) => {
    const peer = rig.peer();
    await peer.serveAction("navigate_to_pose", NAVIGATE, { duration: 0.1 });
    await peer.serveAction("dock_robot", DOCK);
    const tree = rig.file(
      "tree.xml",
      `<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence>
        <NavigateDetour goal="1;0"/><GoToDock/>
      </Sequence></BehaviorTree></root>`,
    );
    const start = () => rig.bridge({ peer, tree, parameters: { state_file: join(rig.folder, "state.json") } });
    const first = start();
    await peer.sees("dock_robot", "accepted");
    expect(await first.trigger("pause")).toEqual({ success: true, message: "Paused. Every goal has ended." });
    await first.reaches("paused");
    await peer.sees("dock_robot", "canceled");
    await first.trigger("resume");
    await peer.sees("dock_robot", "accepted", 2);
    first.signal("SIGTERM");
    expect(await first.exited).toBe(0);
    await peer.sees("dock_robot", "canceled", 2);

    const second = start();
    const status = await second.shows("status", ({ reason }) => reason?.code === "RESTARTED");
    expect(status).toMatchObject({ state: "paused", run: "1", running: ["Sequence", "Sequence/GoToDock"] });
    await peer.scriptAction("dock_robot", { duration: 0.1 });
    await second.trigger("resume");
    expect(await second.finishes()).toMatchObject({ state: "succeeded" });
    expect(peer.story("navigate_to_pose")).toEqual(["requested", "accepted", "succeeded"]);
  });

  it.for(RIGS)(
    `deliver.xml loses no accepted order and drives no finished leg again, over ${CRASHES} crashes (seed %i)`,
    { timeout: 120_000 + CRASHES * 60_000 },
    async (seed, { rig }) => {
      const peer = rig.peer();
      await peer.serveAction("navigate_to_pose", NAVIGATE, { duration: 0.2 });
      await peer.serveAction("dock_robot", DOCK, { duration: 0.2 });
      await peer.serveAction("undock_robot", "nav2_msgs/action/UndockRobot", { duration: 0.2 });
      await peer.serveService("gripper", "std_srvs/srv/SetBool", { delay: 0.1, response: { success: true } });
      await peer.stream("confirmation", "std_msgs/msg/Empty", {}, "reliable");
      const reports = await peer.echo("order_progress", "diagnostic_msgs/msg/KeyValue");
      // Order n goes from x = 2n to x = 2n + 1, so each goal tells which leg it is.
      const places = Object.fromEntries(Array.from({ length: 6 * CRASHES }, (_, x) => [`p${x}`, `${x};0`]));
      const stateFile = join(rig.folder, "state.json");
      const parameters = {
        state_file: stateFile,
        blackboard_files: rig.file("places.json", JSON.stringify({ places })),
      };
      const legs = () => peer.actionEvents.flatMap(({ goal }) => goal?.pose?.pose.position.x ?? []);
      const grips = () => withoutRepeats(peer.requests("gripper").map(({ data }) => data));
      const reported = (status) => reports.flatMap(({ key, value }) => (value === status ? JSON.parse(key).n : []));
      const saved = () => JSON.parse(readFileSync(stateFile, "utf8"));
      const accepted = new Set<number>();
      let orders = 0;

      function order() {
        const n = orders++;
        const data = JSON.stringify({ n, from: `p${2 * n}`, to: `p${2 * n + 1}` });
        return peer.publish("orders", "std_msgs/msg/String", { data });
      }

      async function startAndResume(isFirst) {
        await peer.stream("battery_state", BATTERY, { percentage: 1 });
        const before = { legs: legs().length, grips: grips().length };
        const bridge = rig.bridge({ peer, tree: "deliver.xml", parameters });
        if (!isFirst) {
          await bridge.logs("paused: RESTARTED");
          await bridge.reaches("paused");
          expect(legs()).toHaveLength(before.legs);
          expect(await bridge.trigger("resume")).toMatchObject({ success: true });
        }
        await bridge.reaches("running");
        return bridge;
      }

      const moment = fc.record({ ms: fc.integer({ min: 0, max: 1500 }), isLow: fc.constantFrom(false, false, true) });
      /** At each crash: how many goals there had been, and how many legs were over, since the gripper had been called. */
      const crashes = [];
      for (const { ms, isLow } of fc.sample(moment, { seed, numRuns: CRASHES, unbiased: true })) {
        const bridge = await startAndResume(crashes.length === 0);
        await order();
        await order();
        // Whether it is queued or under way, the newest order must reach the disk.
        await until(
          () => reported("accepted").includes(orders - 1) || JSON.stringify(saved()).includes(`p${2 * orders - 1}\\"}`),
        );
        accepted.add(orders - 2).add(orders - 1);
        await sleep(ms / 2);
        if (isLow) await peer.stream("battery_state", BATTERY, { percentage: 0.1 });
        await sleep(ms / 2);
        // This one races with the crash.
        await order();
        await sleep(ms % 40);
        bridge.signal("SIGKILL");
        await bridge.exited;
        for (const { data } of saved().queues[0]?.messages ?? []) accepted.add(JSON.parse(data).n);
        crashes.push({ goals: legs().length, finished: grips().length });
      }

      await startAndResume(false);
      await vi.waitUntil(
        () => {
          const { queues, run } = saved();
          return queues.length === 0 && run.entries.find(({ key }) => key === "order").value === "";
        },
        { timeout: 60_000 + CRASHES * 10_000, interval: 100 },
      );
      const driven = withoutRepeats(legs());
      const done = driven.flatMap((x) => (x % 2 === 0 ? x / 2 : []));
      console.log(
        `${done.length} of ${orders} orders came through, with ${legs().length - driven.length} legs begun again.`,
      );
      expect(done).toEqual(expect.arrayContaining([...accepted, ...reported("accepted")]));
      expect(done.length).toBeGreaterThanOrEqual(CRASHES);
      expect(driven).toEqual([...new Set(done)].sort((a, b) => a - b).flatMap((n) => [2 * n, 2 * n + 1]));
      expect(grips()).toEqual(done.flatMap(() => [true, false]));
      for (const { goals, finished } of crashes) {
        expect(
          legs()
            .slice(goals)
            .filter((x) => driven.indexOf(x) < finished),
        ).toEqual([]);
      }
    },
  );
});
