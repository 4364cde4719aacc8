import { describe, expect } from "vitest";
import { distance, type Point2D } from "../../src/geometry/pose.js";
import { until } from "../ros/support/until.js";
import { it, type Robot } from "./robot.js";

const ENDS: [Point2D, Point2D] = JSON.parse(process.env.NAV2_ENDS ?? "");
const HAND_OVERS = Number(process.env.NAV2_HAND_OVERS ?? 50);
const LEAVES = ["NavigateDirect", "NavigateDetour"] as const;
const TURN_BACK_M = 1.2;
/** Enough for the whole line at 0.1 m/s. */
const DRIVE_S = 20 + distance(...ENDS) * 10;

/** The key `leaf` picks the one that drives. Neither stands in for the other, so a lost goal fails the run. */
const SWITCH = `<Switch2 variable="{leaf}" case_1="NavigateDirect" case_2="NavigateDetour">
  <NavigateDirect goal="{goal}"/>
  <NavigateDetour goal="{goal}"/>
  <AlwaysFailure/>
</Switch2>`;

function farEnd({ track }: Robot) {
  return distance(track.pose, ENDS[0]) > distance(track.pose, ENDS[1]) ? ENDS[0] : ENDS[1];
}

/** Has Nav2 bring the robot to the nearer end of the line, and gives the node, now idle. */
async function lineUp(robot: Robot, parameters = {}) {
  const goal = ENDS.find((end) => end !== farEnd(robot));
  const bridge = await robot.start({ tree: SWITCH, values: { goal, leaf: "NavigateDetour" }, parameters });
  expect(await robot.finishes(300)).toMatchObject({ state: "succeeded" });
  return bridge;
}

/** Waits until the leaf has an accepted goal that keeps the robot moving, long after any earlier goal has ended. */
async function drives(robot: Robot, leaf: string) {
  const { track } = robot;
  const active = () => robot.goals.find(({ node, state }) => node.includes(leaf) && state === "active");
  const { id } = await track.within(10, `${leaf} has its goal`, active);
  const settledS = track.nowS + 1;
  await track.within(10, `${leaf} moves the robot`, () => track.stillSinceS > settledS || !active());
  expect(robot.goals.filter(({ state }) => state !== "closed")).toMatchObject([{ id, state: "active" }]);
}

describe("goals on a running Nav2", () => {
  it(`loses no goal in ${HAND_OVERS} hand-overs each way between NavigateDirect and NavigateDetour`, async ({
    robot,
  }) => {
    const bridge = await lineUp(robot);
    let goal = farEnd(robot);
    await bridge.send("run", { values: { goal, leaf: LEAVES[0] } });
    await drives(robot, LEAVES[0]);
    for (let count = 1; count <= 2 * HAND_OVERS; count++) {
      const leaf = LEAVES[count % 2] as string;
      if (distance(robot.track.pose, goal) < TURN_BACK_M) goal = farEnd(robot);
      await bridge.send("set_blackboard", { goal, leaf });
      await drives(robot, leaf);
    }
    expect(await robot.finishes(DRIVE_S)).toMatchObject({ state: "succeeded", failures: [] });
    expect(distance(robot.track.pose, goal)).toBeLessThan(0.5);
  });

  it.for(LEAVES)("stops the robot on a restart, after kill -9 with no guardian during %s", async (leaf, { robot }) => {
    const { track } = robot;
    const crashing = await lineUp(robot, { guardian_timeout: 0 });
    const goal = farEnd(robot);
    await crashing.send("run", { values: { goal, leaf } });
    await drives(robot, leaf);
    crashing.signal("SIGKILL");
    const killedS = track.nowS;
    await track.within(10, "the robot is seen to drive on", () => track.stillSinceS > killedS + 1);
    const orphan = robot.goals.find(({ state }) => state === "active");

    const [restartS, restartMs] = [track.nowS, Date.now()];
    await robot.boot();
    const ended = await until(() => robot.goals.find(({ id, state }) => id === orphan?.id && state === "closed"));
    const tookMs = Date.now() - restartMs;
    await track.within(10, "the robot stands still", () => track.nowS - track.stillSinceS > 2);
    const stillS = (track.stillSinceS - restartS).toFixed(1);
    console.log(`From the restart: goal ended in ${tookMs} ms, robot still in ${stillS} s of ROS time.`);
    expect(ended.outcome).toBe("canceled");
    expect(distance(track.pose, goal)).toBeGreaterThan(0.5);
  });
});
