import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join as joinPath } from "node:path";
import { describe, expect, onTestFinished, vi } from "vitest";
import { parseIdl } from "../../../src/adapters/rcl/idl.js";
import { InstalledTypes } from "../../../src/adapters/rcl/installed-types.js";
import { loadAddon } from "../../../src/adapters/rcl/load.js";
import { conform } from "../../../src/ros/conform.js";
import { Peer } from "../support/peer.js";
import { it } from "../support/rig.js";
import { until } from "../support/until.js";
import { join, record } from "./join.js";

const TEXT = { name: "/text", type: "std_msgs/msg/String" };
const TF = { name: "/tf", type: "tf2_msgs/msg/TFMessage" };

/** The addon's functions cannot be made to fail at will, so this one is replaced by a double for a few calls. */
async function failFirst(count: number, name: string) {
  const addon = await loadAddon();
  const spy = vi.spyOn(addon, name as never);
  for (let call = 0; call < count; call++) {
    spy.mockImplementationOnce(() => {
      throw new Error("client will not receive response");
    });
  }
  onTestFinished(() => spy.mockRestore());
  return spy;
}

describe("QoS", () => {
  it("follows qos_overrides, over an endpoint's own settings", async ({ rig }) => {
    const node = await record(
      rig,
      [
        { kind: "subscription", ...TEXT, qos: "reliable", delivery: "every", qosSettings: { reliability: "reliable" } },
        { kind: "publisher", name: "/a", type: TEXT.type, latched: false },
        {
          kind: "publisher",
          name: "/b",
          type: TEXT.type,
          latched: false,
          qosSettings: { durability: "transient_local" },
        },
      ],
      [
        "-p",
        "qos_overrides./text.subscription.reliability:=best_effort",
        "-p",
        "qos_overrides./a.publisher.durability:=transient_local",
      ],
    );
    for (const topic of ["/a", "/b"]) node.send({ kind: "publish", topic, message: { data: topic } });
    expect(node.transport.hasSubscribers("/a")).toBe(false);
    const peer = rig.peer();
    await peer.stream(TEXT.name, TEXT.type, { data: "heard" }, "best_effort");
    expect((await node.sees("message")).message).toEqual({ data: "heard" });
    for (const topic of ["/a", "/b"]) {
      const heard = await peer.echo(topic, TEXT.type, "latched");
      expect(await until(() => heard[0])).toEqual({ data: topic });
    }
    expect(node.transport.hasSubscribers("/a")).toBe(true);
  });

  it("hears a best-effort /tf, and holds it back, with its age, while no tick is wanted", async ({ rig }) => {
    const node = await record(rig, [{ kind: "subscription", ...TF, qos: "match", delivery: "tf" }]);
    const peer = rig.peer();
    const transforms = ["odom", "base_link"].map((child_frame_id) => ({ child_frame_id, header: { frame_id: "map" } }));
    await peer.stream(TF.name, TF.type, { transforms }, "best_effort");
    expect((await node.sees("message")).message).toMatchObject({ transforms });

    node.transport.pace({ tickPeriodMs: 20, tickInMs: Infinity, watchdogInMs: 50 });
    node.events.length = 0;
    await node.waits(20);
    await peer.stream(TF.name, TF.type, null);
    await node.waits(20);
    expect(node.all("message")).toEqual([]);
    node.transport.pace({ tickPeriodMs: 20, tickInMs: 0, watchdogInMs: 50 });
    await node.sees("tick");
    expect(node.all("message")[0]).toMatchObject({
      message: { transforms },
      ageMs: expect.toSatisfy((ms) => ms > 500),
    });
  });
});

describe("a reply that cannot be sent yet", () => {
  it("is tried again by a service", async ({ rig }) => {
    const spy = await failFirst(2, "sendResponse");
    const node = await record(rig, [{ kind: "serviceServer", name: "/ask", type: "std_srvs/srv/Trigger" }]);
    const answer = rig.peer().call("/ask", "std_srvs/srv/Trigger");
    node.send({ kind: "respond", requestId: (await node.sees("request")).requestId, response: { message: "late" } });
    expect(await answer).toMatchObject({ message: "late" });
    expect([spy.mock.calls.length >= 3, node.all("sendFailed")]).toEqual([true, []]);
  });

  it("is tried again by an action server", async ({ rig }) => {
    await failFirst(2, "actionSendGoalResponse");
    await failFirst(1, "actionSendResultResponse");
    const [name, type] = ["/count", "test_msgs/action/Fibonacci"];
    const node = await record(rig, [{ kind: "actionServer", name, type }]);
    const sent = rig.peer().sendGoal(name, type, {});
    const { goalId } = await node.sees("goalRequested");
    node.send({ kind: "acceptGoal", goalId, accepted: true });
    node.send({ kind: "finishGoal", goalId, status: "succeeded", result: { sequence: [1, 2] } });
    expect(await (await sent).result()).toEqual({ status: "succeeded", result: { sequence: [1, 2] } });
  });
});

it("starts one rcl context, however many parameters it is given", async () => {
  const init = await failFirst(0, "init");
  const { parameters } = await join(["-p", "a:=1", "-p", "bt_bridge:a:=2", "-p", "b:=3", "-p", "a:=4"]);
  expect([init.mock.calls.length, Object.fromEntries(parameters)]).toEqual([1, { a: 4, b: 3 }]);
});

it("reads from each .idl file that ROS generated what it reads from the .msg file", () => {
  const types = new InstalledTypes();
  const prefixes = (process.env.AMENT_PREFIX_PATH ?? "").split(delimiter);
  // ROS turns a .msg file's char into uint8.
  const shape = (schema) =>
    JSON.parse(
      JSON.stringify(schema, (key, value) => (key === "default" ? undefined : value === "char" ? "uint8" : value)),
    );
  let count = 0;
  for (const pkg of ["test_msgs", "sensor_msgs", "rcl_interfaces"]) {
    const prefix = prefixes.find((each) => readdirSync(joinPath(each, "share")).includes(pkg)) ?? "";
    const folder = joinPath(prefix, "share", pkg, "msg");
    for (const file of readdirSync(folder).filter((name) => name.endsWith(".idl"))) {
      const type = `${pkg}/msg/${file.replace(".idl", "")}`;
      const schema = parseIdl(type, readFileSync(joinPath(folder, file), "utf8"), (used) => types.definition(used));
      expect(shape(schema)).toEqual(shape(types.definition(type)));
      expect(conform(schema, {})).toEqual(conform(types.definition(type), {}));
      count += 1;
    }
  }
  expect(count).toBeGreaterThan(40);
});

it.skipIf(process.env.RMW_IMPLEMENTATION?.includes("cyclone"))(
  "sees an action that it does not use, under Fast DDS's Discovery Server",
  async ({ rig }) => {
    const port = 11811 + Number(rig.env.ROS_DOMAIN_ID);
    const profile = `<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
      <transport_descriptors><transport_descriptor>
        <transport_id>loopback</transport_id><type>UDPv4</type>
        <interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>
      </transport_descriptor></transport_descriptors>
      <participant profile_name="server" is_default_profile="true"><rtps>
        <userTransports><transport_id>loopback</transport_id></userTransports>
        <useBuiltinTransports>false</useBuiltinTransports>
        <prefix>44.53.00.5f.45.50.52.4f.53.49.4d.41</prefix>
        <builtin>
          <discovery_config><discoveryProtocol>SERVER</discoveryProtocol></discovery_config>
          <metatrafficUnicastLocatorList>
            <locator><udpv4><address>127.0.0.1</address><port>${port}</port></udpv4></locator>
          </metatrafficUnicastLocatorList>
        </builtin>
      </rtps></participant></profiles>`;
    // The profile keeps the server on loopback. ROS's own way of doing that cannot be combined with a server.
    const env = { ...rig.env, ROS_AUTOMATIC_DISCOVERY_RANGE: "SYSTEM_DEFAULT" };
    rig.own(new Peer("/server", { ...env, FASTRTPS_DEFAULT_PROFILES_FILE: rig.file("server.xml", profile) }));
    Object.assign(rig.env, { ROS_DISCOVERY_SERVER: `127.0.0.1:${port}` });
    const peer = rig.peer();
    await peer.serveAction("work", "test_msgs/action/Fibonacci");
    const leaves = rig.file("leaves.yaml", "Work: { kind: action, type: test_msgs/action/Fibonacci, name: work }");
    const first = rig.bridge({ peer, tree: "<Work/>", parameters: { leaves, guardian_timeout: 0 } });
    await peer.sees("work", "accepted");
    first.signal("SIGKILL");
    rig.bridge({ peer, tree: '<Sleep msec="60000"/>' });
    await peer.sees("work", "canceled");
  },
);
