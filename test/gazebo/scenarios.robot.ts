import { describe, expect } from "vitest";
import { distance } from "../../src/geometry/pose.js";
import type { Robot } from "../nav2/robot.js";
import type { Json } from "../ros/support/peer.js";
import { until } from "../ros/support/until.js";
import { GOAL, START } from "./support/room.js";
import { it } from "./support/scene.js";

const MAX_STOP_S = 0.5;

function getsUnderWay({ track }: Robot) {
  return track.within(10, "the robot is under way", () => distance(track.pose, START) > 0.3);
}

/** Checks the arrival against Gazebo's own pose and contacts, and gives the run's last status. */
async function arrives(robot: Robot, contacts: readonly Json[]) {
  const status = await robot.finishes(90);
  await robot.track.wait(1);
  const missM = distance(robot.track.pose, GOAL);
  console.log(`Ended ${missM.toFixed(3)} m from the goal, with ${contacts.length} contacts.`);
  expect(status.state).toBe("succeeded");
  expect(missM).toBeLessThanOrEqual(0.25);
  expect(contacts).toEqual([]);
  return status;
}

async function standsStill({ track }: Robot, stopS: number) {
  await track.wait(2);
  const tookS = track.stillSinceS - stopS;
  console.log(`Stood still ${tookS.toFixed(2)} simulated seconds after the stop.`);
  expect(tookS).toBeGreaterThan(0);
  expect(tookS).toBeLessThanOrEqual(MAX_STOP_S);
  expect(distance(track.pose, GOAL)).toBeGreaterThan(1);
}

const failureOf = (leaf: string, code: string) => ({ node: expect.stringContaining(leaf), code });

describe("the navigation tree in Gazebo", () => {
  it("open: drives the straight line, and tries nothing else", async ({ robot, scene }) => {
    await scene.navigate();
    expect(await arrives(robot, scene.contacts)).toMatchObject({ failures: [] });
    expect(robot.goals).toMatchObject([{ server: "/follow_path", outcome: "succeeded" }]);
    expect(Math.max(...robot.track.fixes.map(({ inMap }) => Math.abs(inMap.y)))).toBeLessThan(0.1);
  });

  it("blocked: leaves the line when a box lands on it, and goes round", async ({ robot, scene }) => {
    await scene.navigate();
    await getsUnderWay(robot);
    await scene.gazebo.add("box");
    expect(await arrives(robot, scene.contacts)).toMatchObject({
      failures: [failureOf("NavigateDirect", "PATH_BLOCKED")],
    });
    expect(robot.goals).toMatchObject([
      { server: "/follow_path", outcome: "canceled" },
      { server: "/navigate_to_pose", outcome: "succeeded" },
    ]);
  });

  it("crowded: waits when there is no way, and arrives once the door is free", async ({ robot, scene }) => {
    await scene.gazebo.add("crowd");
    await scene.navigate();
    await robot.track.within(120, "the detour has failed", () => robot.status.failures.length >= 2);
    await scene.gazebo.remove("crowd");
    expect(await arrives(robot, scene.contacts)).toMatchObject({
      failures: [failureOf("NavigateDirect", "PATH_BLOCKED"), failureOf("NavigateDetour", "ABORTED")],
    });
    expect(robot.goals.at(-1)).toMatchObject({ node: expect.stringContaining("WaitAndRetry"), outcome: "succeeded" });
  });

  it("stop: stands still within half a second", async ({ robot, scene }) => {
    const bridge = await scene.navigate();
    await getsUnderWay(robot);
    const stopS = robot.track.nowS;
    expect(await bridge.trigger("stop")).toMatchObject({ success: true });
    await standsStill(robot, stopS);
    expect(robot.goals).toMatchObject([{ state: "closed", outcome: "canceled" }]);
  });

  it("kill -9: stands still within half a second, with no restart", async ({ robot, scene }) => {
    const bridge = await scene.navigate();
    await getsUnderWay(robot);
    const killS = robot.track.nowS;
    bridge.signal("SIGKILL");
    await standsStill(robot, killS);
    await bridge.logs(/guardian is cancelling the goal of \S*NavigateDirect\S* on \/follow_path/);
  });

  it("stop while paused: ends the goal with no tick, and does not drive on afterwards", async ({ robot, scene }) => {
    const bridge = await scene.navigate();
    await getsUnderWay(robot);
    await scene.gazebo.setPaused(true);
    // The status is repeated every real second, so two alike show that time stands.
    const seen = robot.statuses.length;
    await until(() => robot.statuses.length > seen + 1 && robot.statuses.at(-2)?.stamp === robot.status.stamp);
    const { tick } = robot.status;
    const stopS = robot.track.nowS;
    expect(await bridge.trigger("stop")).toMatchObject({ success: true });
    expect(await bridge.reaches("stopped")).toMatchObject({ tick });
    expect(robot.goals).toMatchObject([{ state: "closed", outcome: "canceled" }]);
    expect(robot.track.nowS).toBe(stopS);
    await scene.gazebo.setPaused(false);
    await standsStill(robot, stopS);
  });

  it("pause: stands still for as long as the run is paused, and arrives after the resume", async ({ robot, scene }) => {
    const bridge = await scene.navigate();
    await getsUnderWay(robot);
    const pauseS = robot.track.nowS;
    expect(await bridge.trigger("pause")).toMatchObject({ success: true });
    await standsStill(robot, pauseS);
    expect([robot.status.state, robot.goals]).toMatchObject(["paused", [{ state: "closed", outcome: "canceled" }]]);
    expect(await bridge.trigger("resume")).toMatchObject({ success: true });
    await bridge.reaches("running");
    expect(await arrives(robot, scene.contacts)).toMatchObject({ failures: [] });
  });

  it("contact: the sensor that the other runs rely on does report a touch", async ({ robot, scene }) => {
    await scene.gazebo.add("box");
    await scene.gazebo.placeRobot({ x: -0.365, y: 0 });
    await robot.track.within(5, "the touch is reported", () => scene.contacts.length > 0);
    expect(scene.contacts[0]?.data).toContain("box");
  });
});
