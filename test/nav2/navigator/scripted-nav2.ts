import { ScriptedServer } from "../../../src/adapters/memory/scripted-server.js";
import { serveScripted } from "../../../src/adapters/memory/scripted-service.js";
import { toPoseMessage } from "../../../src/geometry/pose.js";
import { toStamp } from "../../../src/ros/time.js";

const STEP_MS = 50;

export const poseAt = (x, y = 0, { frame = "map", sec = 0, yawRad = 0 } = {}) => ({
  header: { stamp: { sec, nanosec: 0 }, frame_id: frame },
  pose: toPoseMessage({ x, y, yawRad }),
});

export const pathThrough = (...xs) => ({ poses: xs.map((x) => poseAt(x)) });

export const endOf = (path) => path.poses.at(-1)?.pose.position.x;

export const aborts = (error_code) => ({ durationMs: 10, outcome: "aborted", result: { error_code } });

/**
 * A double of Nav2's servers and of a robot that slides straight to the end of each path. A test changes the fields of
 * what it returns; `plan` and `follow` may give a script for one goal.
 */
export function scriptedNav2(graph, { tf = true, posesPerPath = 21 } = {}) {
  const node = graph.node("/robot");
  const nowS = () => Number(node.now().rosNs) / 1e9;
  const nav2 = {
    at: { x: 0, y: 0 },
    speed: 1,
    tf,
    isValid: (_path): boolean | undefined => true,
    plan: (_goal, _index): object | undefined => undefined,
    follow: (_goal, _index): object | undefined => undefined,
    /** The names of the goals and clearings received, in order. */
    story: [] as string[],
    publish(topic, type, message) {
      node.open([{ kind: "publisher", name: topic, type, latched: true }]);
      graph.advance(3);
      node.send({ kind: "publish", topic, message });
      graph.advance(25);
    },
  };

  const serve = (name, type, script) =>
    new ScriptedServer(graph, {
      name: `/${name}`,
      type: `nav2_msgs/action/${type}`,
      singleGoal: true,
      script(goal, index) {
        nav2.story.push(name);
        return script(goal, index);
      },
    });

  function plan(goal, index) {
    const { x, y } = (goal.goal ?? goal.goals.at(-1)).pose.position;
    const { at } = nav2;
    const poses = Array.from({ length: posesPerPath }, (_, step) => {
      const left = 1 - step / (posesPerPath - 1);
      return poseAt(x + (at.x - x) * left, y + (at.y - y) * left);
    });
    const path = { header: { stamp: toStamp(nowS()), frame_id: "map" }, poses };
    return { durationMs: 10, result: { path }, ...nav2.plan(goal, index) };
  }

  const servers = {
    planner: serve("compute_path_to_pose", "ComputePathToPose", plan),
    throughPlanner: serve("compute_path_through_poses", "ComputePathThroughPoses", plan),
    controller: serve("follow_path", "FollowPath", (goal, index) => nav2.follow(goal, index) ?? {}),
    spin: serve("spin", "Spin", () => ({ durationMs: 200 })),
    backUp: serve("backup", "BackUp", () => ({ durationMs: 200 })),
    drive: serve("drive_on_heading", "DriveOnHeading", () => ({ durationMs: 200 })),
    wait: serve("wait", "Wait", ({ time }) => ({ durationMs: time.sec * 1000 + time.nanosec / 1e6 })),
  };
  serveScripted(graph, {
    name: "/is_path_valid",
    type: "nav2_msgs/srv/IsPathValid",
    respond({ path }) {
      const is_valid = nav2.isValid(path);
      return is_valid === undefined ? undefined : { is_valid };
    },
  });
  for (const map of ["local", "global"]) {
    serveScripted(graph, {
      name: `/${map}_costmap/clear_entirely_${map}_costmap`,
      type: "nav2_msgs/srv/ClearEntireCostmap",
      respond: () => nav2.story.push(`clear_${map}`) && {},
    });
  }

  /** Moves the robot, and gives its speed. */
  function drive() {
    const goal = servers.controller.live.find(({ status }) => status === "executing");
    const end = goal?.goal.path.poses.at(-1)?.pose.position;
    if (!end) return 0;
    const { x, y } = nav2.at;
    const share = Math.min(1, (nav2.speed * STEP_MS) / 1000 / Math.hypot(end.x - x, end.y - y)) || 0;
    nav2.at = { x: x + (end.x - x) * share, y: y + (end.y - y) * share };
    if (share === 1) servers.controller.finish(goal.goalId, "succeeded");
    return nav2.speed;
  }

  function step() {
    const linear = { x: drive(), y: 0 };
    const transform = { translation: { ...nav2.at, z: 0 }, rotation: { x: 0, y: 0, z: 0, w: 1 } };
    const header = { stamp: toStamp(nowS()), frame_id: "map" };
    const transforms = [{ header, child_frame_id: "base_link", transform }];
    if (nav2.tf) node.send({ kind: "publish", topic: "/tf", message: { transforms } });
    node.send({ kind: "publish", topic: "/odom", message: { twist: { twist: { linear } } } });
    graph.after(STEP_MS, step);
  }

  node.open([
    { kind: "publisher", name: "/tf", type: "tf2_msgs/msg/TFMessage" },
    { kind: "publisher", name: "/odom", type: "nav_msgs/msg/Odometry" },
  ]);
  step();
  const liveGoals = () => Object.values(servers).flatMap((server) => server.live);
  return Object.assign(nav2, servers, { liveGoals });
}
