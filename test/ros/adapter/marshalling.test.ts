import { expect } from "vitest";
import type { Endpoint } from "../../../src/ros/transport.js";
import { goalId } from "../../adapters/recorder.js";
import { Child } from "../support/child.js";
import { it } from "../support/rig.js";
import { until } from "../support/until.js";
import { record } from "./join.js";

const TYPES = [
  "Arrays",
  "BasicTypes",
  "BoundedPlainSequences",
  "BoundedSequences",
  "Builtins",
  "Constants",
  "Defaults",
  "Empty",
  "MultiNested",
  "Nested",
  "Strings",
  "UnboundedSequences",
  "WStrings",
];

it("returns each of ROS's test messages to rclpy unchanged, and fills in rclpy's defaults", async ({ rig }) => {
  const fixtures = rig.own(new Child("python3", ["-B", `${import.meta.dirname}/fixtures.py`, ...TYPES], rig.env));
  const node = await record(
    rig,
    TYPES.flatMap((name): Endpoint[] => [
      { kind: "subscription", name: `/out/${name}`, type: `test_msgs/msg/${name}`, qos: "reliable", delivery: "every" },
      { kind: "publisher", name: `/back/${name}`, type: `test_msgs/msg/${name}`, latched: false },
    ]),
  );
  let returned = 0;
  const verdicts = () => fixtures.stdout.match(/^(complete|wrong) .*/gm) ?? [];
  await until(() => {
    for (const { topic, message } of node.all("message").slice(returned)) {
      for (const each of [message, {}])
        node.send({ kind: "publish", topic: topic.replace("out", "back"), message: each });
      returned++;
    }
    return verdicts().length >= TYPES.length;
  });
  expect(verdicts().sort()).toEqual(TYPES.map((name) => `complete ${name}`));
  expect(node.all("sendFailed")).toEqual([]);

  const heard = (name: string) => node.all("message", { topic: `/out/${name}` }).map(({ message }) => message);
  expect(heard("Arrays")[0]).toMatchObject({
    bool_values_default: [false, true, false],
    byte_values_default: Uint8Array.of(0, 1, 255),
    float32_values_default: Float32Array.of(1.125, 0, -1.125),
    int16_values_default: Int16Array.of(0, 32767, -32768),
    int64_values_default: BigInt64Array.of(0n, 2n ** 63n - 1n, -(2n ** 63n)),
    uint64_values_default: BigUint64Array.of(0n, 1n, 2n ** 64n - 1n),
    string_values_default: ["", "max value", "min value"],
  });
  expect(heard("Defaults")[0]).toMatchObject({ int8_value: -50, float64_value: 1.125, int64_value: -40000000n });
  expect(heard("WStrings")[0]).toMatchObject({ wstring_value_default3: "ハローワールド" });
});

it("sends text of any script whole", async ({ rig }) => {
  const [name, type, data] = ["/text", "std_msgs/msg/String", "Küche → 倉庫 🤖"];
  const heard = await rig.peer().echo(name, type, "latched");
  const node = await record(rig, [{ kind: "publisher", name, type, latched: true }]);
  node.send({ kind: "publish", topic: name, message: { data } });
  expect(await until(() => heard[0])).toEqual({ data });
});

it("carries nested goals, feedback and results to and from an rclpy server", async ({ rig }) => {
  const [server, type] = ["/nested", "test_msgs/action/NestedMessage"];
  const part = (sec: number) => ({
    nested_different_pkg: { sec, nanosec: 5 },
    nested_field: { float64_value: sec / 2 },
  });
  const peer = rig.peer();
  await peer.serveAction(server, type, { feedback: part(2), result: part(3) });
  const node = await record(rig, [{ kind: "actionClient", name: server, type }]);
  await node.sees("server", { up: true });
  node.send({ kind: "sendGoal", server, goalId: goalId(1), goal: part(1) });
  expect(await peer.sees(server, "accepted")).toMatchObject({ goalId: goalId(1), goal: part(1) });
  node.send({ kind: "requestResult", server, goalId: goalId(1) });
  expect((await node.sees("feedback")).feedback).toMatchObject(part(2));
  await peer.scriptAction(server, { duration: 0 });
  expect(await node.sees("result")).toMatchObject({ status: "succeeded", result: part(3) });
});

it("sends a 2,000-pose path intact", async ({ rig }) => {
  const [server, type] = ["/is_path_valid", "nav2_msgs/srv/IsPathValid"];
  const poses = Array.from({ length: 2000 }, (_, x) => ({ header: { frame_id: "map" }, pose: { position: { x } } }));
  const peer = rig.peer();
  await peer.serveService(server, type, { response: { invalid_pose_indices: [1999] } });
  const node = await record(rig, [{ kind: "serviceClient", name: server, type }]);
  await node.sees("server", { up: true });
  node.send({ kind: "callService", server, requestId: 1, request: { path: { poses } } });
  expect((await node.sees("response")).response).toEqual({
    is_valid: false,
    invalid_pose_indices: Int32Array.of(1999),
  });
  const { path } = await until(() => peer.requests(server)[0]);
  expect(path.poses).toMatchObject(poses);
  expect(path.poses[1999].pose.orientation).toEqual({ x: 0, y: 0, z: 0, w: 1 });
});
