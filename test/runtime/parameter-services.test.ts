import { expect, it } from "vitest";
import { toParameterValue } from "../../src/runtime/parameter-value.js";
import { parameterServices } from "../../src/runtime/parts/parameter-services.js";
import { startNode } from "./harness.js";

function start(xml = '<Sleep msec="{pause}"/>') {
  const parts = [parameterServices({ tick_rate_hz: 50, "enums.RED": 1 })];
  const node = startNode(xml, { parts, parameters: { autostart: false, blackboard: [["pause", 100]] } });
  const call = (service: string, request) => {
    node.runtime.step({ kind: "request", service: `/bt_bridge/${service}`, requestId: 1, request });
    return node.commands("respond").at(-1).response;
  };
  const given = (values) => ({
    parameters: Object.entries(values).map(([name, value]) => ({ name, value: toParameterValue(value) })),
  });
  return {
    ...node,
    call,
    set: (values) => call("set_parameters", given(values)).results,
    setAtomically: (values) => call("set_parameters_atomically", given(values)).result,
    list: (request = {}) => call("list_parameters", { prefixes: [], depth: 0n, ...request }).result.names,
  };
}

it("writes a key that was not given at start, lists it, and tells /parameter_events", () => {
  const node = start();
  expect(node.set({ "blackboard.stops": ["a", "b"] })).toEqual([{ successful: true, reason: "" }]);
  expect(node.get("stops")).toEqual(["a", "b"]);
  expect(node.list({ prefixes: ["blackboard"] })).toEqual(["blackboard.pause", "blackboard.stops"]);
  expect(node.list({ depth: 1n })).toEqual(["tick_rate_hz"]);
  expect(node.published("/parameter_events")).toMatchObject([{ new_parameters: [{ name: "blackboard.stops" }] }]);
  node.set({ "blackboard.stops": null });
  expect([node.get("stops"), node.list().length]).toEqual([undefined, 3]);
});

it("shows the value in force, whoever wrote it", () => {
  const node = start();
  node.send("set_blackboard", { pause: 0.5, place: { x: 1 } });
  expect(node.call("get_parameters", { names: ["blackboard.pause", "blackboard.place", "nothing"] }).values).toEqual([
    { type: 3, double_value: 0.5 },
    { type: 4, string_value: '{"x":1}' },
    { type: 0 },
  ]);
});

it.each([
  ["tick_rate_hz", "is read only at start"],
  ["tick_rate_hs", "tick_rate_hz"],
  ["speed", "set blackboard.KEY"],
  ["blackboard.", "Name a key"],
])("refuses to set %s, and says why", (name, reason) => {
  const node = start();
  expect(node.setAtomically({ "blackboard.pause": 5, [name]: 1 })).toEqual({
    successful: false,
    reason: expect.stringContaining(reason),
  });
  expect(node.get("pause")).toBe(100);
});

it("keeps every digit of a large integer", () => {
  const node = start();
  node.set({ "blackboard.stamp": 1766744000123456789n, "blackboard.count": 3n });
  expect([node.get("stamp"), node.get("count")]).toEqual([1766744000123456789n, 3]);
});
