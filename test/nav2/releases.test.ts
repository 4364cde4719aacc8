import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { ScriptedServer } from "../../src/adapters/memory/scripted-server.js";
import { serveScripted } from "../../src/adapters/memory/scripted-service.js";
import { readCdr } from "../../src/adapters/rcl/cdr-reader.js";
import { writeCdr } from "../../src/adapters/rcl/cdr-writer.js";
import { NAVIGATE_THROUGH_POSES, NAVIGATE_TO_POSE } from "../../src/nav2/interfaces.js";
import { nav2Leaves } from "../../src/nav2/nodes/leaves.js";
import { nav2Release, navigatorErrorCode } from "../../src/nav2/releases.js";
import { startNode } from "../runtime/harness.js";
import { pathThrough, poseAt } from "./navigator/scripted-nav2.js";
import { RELEASES, typesOf } from "./release-types.js";

const ANSWER = { success: true, is_valid: true, costs: [0] };

/** Runs a tree on one release's types, serving whatever it opens. Gives what it sent as the real encoder wrote it. */
function runOn(release, xml, script = { durationMs: 10, result: { path: pathThrough(0, 1) } }) {
  const define = typesOf(release);
  const graph = new MemoryGraph();
  const transport = graph.node("/bt_bridge");
  const [open, types] = [transport.open.bind(transport), new Map()];
  transport.describe = define;
  transport.open = (endpoints) => {
    for (const { kind, name, type } of endpoints.filter((endpoint) => !types.has(endpoint.name))) {
      types.set(name, type);
      if (kind === "actionClient" && script) new ScriptedServer(graph, { name, type, script });
      if (kind === "serviceClient") serveScripted(graph, { name, type, respond: () => ANSWER });
    }
    open(endpoints);
  };
  const robot = graph.node("/robot");
  const transform = { translation: { x: 0, y: 0, z: 0 }, rotation: { x: 0, y: 0, z: 0, w: 1 } };
  const transforms = [{ header: poseAt(0).header, child_frame_id: "base_link", transform }];
  robot.open([{ kind: "publisher", name: "/tf_static", type: "tf2_msgs/msg/TFMessage", latched: true }]);
  robot.send({ kind: "publish", topic: "/tf_static", message: { transforms } });

  const parameters = { blackboard: [["path", pathThrough(0, 1)]] };
  const node = startNode(xml, { graph, transport, leaves: nav2Leaves, parameters });
  node.until(() => /succeeded|failed|error/.test(node.runtime.status.state));
  const onWire = (type, message) => readCdr(define(type), writeCdr(define(type), message));
  const sent = () => [
    ...node.commands("sendGoal").map(({ server, goal }) => onWire(`${types.get(server)}_Goal`, goal)),
    ...node.commands("callService").map(({ server, request }) => onWire(`${types.get(server)}_Request`, request)),
  ];
  return { state: node.runtime.status.state, get: node.get, sent };
}

/** Each with the initials of the releases that have its interface. Ports of later releases are given too. */
const SENDERS = [
  ["HJKL", '<ComputePathToPose goal="1;0" start="0;0" planner_id="A"/>'],
  ["HJKL", '<ComputePathThroughPoses goals="1;0|2;0"/>'],
  ["HJKL", '<FollowPath path="{path}" controller_id="A" progress_checker_id="B" path_handler_id="C"/>'],
  ["HJKL", '<SmoothPath unsmoothed_path="{path}"/>'],
  ["HJKL", '<ComputeRoute start_id="1" goal_id="2"/><ComputeAndTrackRoute use_poses="true" goal="1;0"/>'],
  ["HJKL", '<Spin disable_collision_checks="true"/><BackUp/><DriveOnHeading/><Wait/><AssistedTeleop/>'],
  ["HJKL", '<NavigateToPose goal="1;0"/><NavigateThroughPoses goals="1;0|2;0"/>'],
  ["HJKL", '<IsPathValid path="{path}" max_cost="200"/><ValidatePath path="{path}" layer_name="a"/>'],
  ["HJKL", '<ClearEntireCostmap service_name="a"/><ReinitializeGlobalLocalization service_name="b"/>'],
  ["HJKL", '<ClearCostmapAroundRobot service_name="a"/><ClearCostmapExceptRegion service_name="b"/>'],
  ["HJKL", '<NavigateDirect goal="1;0"/><NavigateDetour goal="1;0"/><NavigateDetour goal="2;0" via="1;1"/>'],
  ["JKL", '<DockRobot dock_id="a"/><DockRobot use_dock_id="false" dock_pose="1;0"/><UndockRobot/>'],
  ["JL", '<ClearCostmapAroundPose service_name="a" pose="1;0"/><ToggleCollisionMonitor service_name="b"/>'],
  ["JL", "<FollowObject/>"],
  ["KL", '<RemoveInCollisionGoals input_goals="1;0"/><Inverter><CheckPoseOccupancy pose="1;0"/></Inverter>'],
  ["L", '<ComputePathToPose goal="2;0" viapoints="1;1"/><ClearEntireCostmap service_name="a" plugins="b;c"/>'],
];

describe.each(RELEASES)("Nav2 %s", (release) => {
  it("is known by its interfaces", () => {
    expect(nav2Release({ describe: typesOf(release) })).toBe(release);
  });

  const senders = SENDERS.filter(([initials]) => initials.includes(release[0].toUpperCase()));
  it.each(senders.map(([, xml]) => xml))("takes what %s sends", (xml) => {
    const { state, sent } = runOn(release, `<Sequence>${xml}</Sequence>`);
    expect(state).toBe("succeeded");
    expect(sent().length).toBeGreaterThanOrEqual(xml.match(/\/>/g).length);
  });
});

describe("from one release to the next", () => {
  it.each([
    ['<FollowPath path="{path}" progress_checker_id="A"/>', "progress_checker_id", [undefined, "A", "A", "A"]],
    ['<Spin disable_collision_checks="true"/>', "disable_collision_checks", [undefined, undefined, true, true]],
    ['<ValidatePath path="{path}"/>', "max_cost", [undefined, undefined, 254, 254]],
  ])("%s sends %s as %j", (xml, field, values) => {
    expect(RELEASES.map((release) => runOn(release, xml).sent()[0][field])).toEqual(values);
  });

  it("IsPathValid has Kilted's own max_cost", () => {
    expect(runOn("kilted", '<IsPathValid path="{path}"/>').sent()[0].max_cost).toBe(253);
  });

  it("viapoints are never dropped in silence", () => {
    expect(runOn("jazzy", '<ComputePathToPose goal="2;0" viapoints="1;1"/>').sent).toThrow(/viapoints/);
  });

  it.each([
    ["is rejected", { reject: true }, [0, 0, 0, 1]],
    ["has no server", null, [0, 0, 0, 2]],
    ["is not answered", { acceptAfterMs: 9000 }, [0, 0, 107, 107]],
  ])("a goal that %s gives the codes of that release", (_, script, codes) => {
    const xml = '<FollowPath path="{path}" error_code_id="{code}"/>';
    expect(RELEASES.map((release) => runOn(release, xml, script).get("code"))).toEqual(codes);
  });

  it("a navigator has codes of its own from Kilted on", () => {
    const codes = (action, why) => RELEASES.map((name) => navigatorErrorCode({ describe: typesOf(name) }, action, why));
    expect(codes(NAVIGATE_TO_POSE, "tree")).toEqual([0, 0, 9001, 9001]);
    expect(codes(NAVIGATE_THROUGH_POSES, "tf")).toEqual([0, 0, 9102, 9102]);
  });
});
