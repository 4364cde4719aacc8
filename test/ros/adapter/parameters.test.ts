import { expect } from "vitest";
import { EndpointError } from "../../../src/ros/transport.js";
import { it } from "../support/rig.js";
import { join } from "./join.js";

const IN_ROBOT1 = ["-r", "__ns:=/robot1"];

function section(keys: string, values: string) {
  return `${keys.split(" ").reduceRight((inner, key) => `{ "${key}": ${inner} }`, `{ ros__parameters: { ${values} } }`)}\n`;
}

async function parameters(rosArgs: string[]) {
  return Object.fromEntries((await join(rosArgs)).parameters);
}

it.for([
  { keys: "/**", applies: true },
  { keys: "bt_bridge", applies: true },
  { keys: "/robot1/bt_bridge", applies: true },
  { keys: "robot1/bt_bridge", applies: true },
  { keys: "/**/bt_bridge", applies: true },
  { keys: "/*/bt_bridge", applies: true },
  { keys: "/robot1/*", applies: true },
  { keys: "robot1 bt_bridge", applies: true },
  { keys: "/** bt_bridge", applies: true },
  { keys: "/bt_bridge", applies: false },
  { keys: "/robot2/bt_bridge", applies: false },
  { keys: "/**/bridge", applies: false },
  { keys: "controller_server", applies: false },
])("a section keyed $keys applies to /robot1/bt_bridge: $applies", async ({ keys, applies }, { rig }) => {
  const file = rig.file("params.yaml", section(keys, "tick_rate_hz: 10"));
  expect(await parameters([...IN_ROBOT1, "--params-file", file])).toEqual(applies ? { tick_rate_hz: 10 } : {});
});

it("applies a section keyed /bt_bridge outside any namespace", async ({ rig }) => {
  expect(await parameters(["--params-file", rig.file("p.yaml", section("/bt_bridge", "a: 1"))])).toEqual({ a: 1 });
});

it("lets the later argument win, whichever section holds the value", async ({ rig }) => {
  const first = rig.file("first.yaml", section("bt_bridge", "a: first, b: first, c: first"));
  const second = rig.file("second.yaml", section("/**", "b: second"));
  const given = [
    "-p",
    "a:=early",
    "--params-file",
    first,
    "--params-file",
    second,
    "--",
    "--ros-args",
    "--param",
    "c:=late",
  ];
  expect(await parameters(given)).toEqual({ a: "first", b: "second", c: "late" });
});

it("takes its own section from a whole Nav2 file when it runs as bt_navigator", async ({ rig }) => {
  const file = rig.file(
    "nav2.yaml",
    `amcl:
  ros__parameters:
    sizes: [1, 2, 3]
bt_navigator:
  ros__parameters:
    use_sim_time: True
    codes: [100, 104]
    plugins: []
    blackboard:
      speed: 0.5
`,
  );
  const connection = await join(["-r", "__node:=bt_navigator", "--params-file", file]);
  expect([connection.transport.nodeName, connection.parameters.get("use_sim_time")]).toEqual(["/bt_navigator", true]);
  expect(Object.fromEntries(connection.parameters)).toEqual({
    use_sim_time: true,
    codes: [100, 104],
    plugins: [],
    "blackboard.speed": 0.5,
  });
});

it("names what is wrong with its arguments", async ({ rig }) => {
  const cases = [
    [["--params-file", "/no/such.yaml"], "/no/such.yaml"],
    [["--params-file", rig.file("flat.yaml", "tree: a.xml\n")], "flat.yaml"],
    [["-p", "tree=a.xml"], "tree=a.xml"],
    [["--bogus"], "--bogus"],
    [["-p", "use_sim_time:=1"], "true or false"],
  ] as const;
  for (const [rosArgs, names] of cases) {
    const error = await join(rosArgs).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(EndpointError);
    expect(error.message).toContain(names);
  }
});

it("shows its parameters to other nodes, and lets them set keys of the blackboard", async ({ rig }) => {
  const peer = rig.peer();
  const tree = '<Precondition if="speed > 1" else="RUNNING"><Script code="speed := 0.25"/></Precondition>';
  const parameters = { "blackboard.speed": 0.5, "blackboard.codes": [1, 2] as never };
  const bridge = rig.bridge({ peer, tree, parameters });
  const call = (service: string, type: string, request: object) =>
    peer.call(`bt_bridge/${service}`, `rcl_interfaces/srv/${type}`, request);
  const get = async (...names: string[]) => (await call("get_parameters", "GetParameters", { names })).values;
  expect(await get("use_sim_time", "tick_rate_hz", "leaves", "blackboard.codes", "blackboard.speed")).toMatchObject([
    { type: 1, bool_value: false },
    { type: 2, integer_value: 50 },
    { type: 9, string_array_value: [] },
    { type: 7, integer_array_value: [1, 2] },
    { type: 3, double_value: 0.5 },
  ]);
  const { results } = await call("set_parameters", "SetParameters", {
    parameters: [
      { name: "use_sim_time", value: { type: 1, bool_value: true } },
      { name: "blackboard.speed", value: { type: 2, integer_value: 2 } },
    ],
  });
  expect(results).toMatchObject([
    { successful: false, reason: expect.stringContaining("read only") },
    { successful: true },
  ]);
  await bridge.reaches("succeeded");
  expect(await get("blackboard.speed")).toMatchObject([{ double_value: 0.25 }]);
});
