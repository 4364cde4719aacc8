import { describe, expect } from "vitest";
import { connect } from "../../../src/adapters/rcl/connect.js";
import { goalId } from "../../adapters/recorder.js";
import { it } from "../support/rig.js";
import { until } from "../support/until.js";
import { join, record } from "./join.js";

const TEXT = { name: "/text", type: "std_msgs/msg/String" };
const COUNT = { name: "/count", type: "test_msgs/action/Fibonacci" };
const server = COUNT.name;

describe("matching QoS", () => {
  it.for(["best_effort", "reliable", "latched"] as const)(
    "hears a %s publisher that appears later",
    async (qos, { rig }) => {
      const node = await record(rig, [{ kind: "subscription", ...TEXT, qos: "match", delivery: "latest" }]);
      const peer = rig.peer();
      if (qos === "latched") await peer.publish(TEXT.name, TEXT.type, { data: qos }, qos);
      else await peer.stream(TEXT.name, TEXT.type, { data: qos }, qos);
      expect((await node.sees("message")).message).toEqual({ data: qos });
      await node.waits(10);
      expect(peer.stderr).not.toContain("incompatible QoS");
      if (qos === "latched") expect(node.all("message")).toHaveLength(1);
    },
  );
});

describe("simulated time", () => {
  it.for([false, true])(
    "ticks only while /clock runs (reliable: %s), but the watchdog always does",
    async (reliable, { rig }) => {
      const node = await record(rig, [], ["-p", "use_sim_time:=true"]);
      const seconds = () => Number(node.transport.now().rosNs) / 1e9;
      await node.waits(4);
      expect([node.connection.parameters.get("use_sim_time"), seconds(), node.all("tick")]).toEqual([true, 0, []]);

      const peer = rig.peer();
      await peer.clock({ reliable });
      await node.sees("tick", {}, 3);
      const pausedAt = await peer.clock({ rate: 0 });
      await until(() => Math.abs(seconds() - pausedAt) < 0.1);
      await node.waits(6);
      const ticks = node.all("tick").length;
      await node.waits(6);
      expect(node.all("tick")).toHaveLength(ticks);

      await peer.clock({ jump_to: 5, rate: 1 });
      await until(() => seconds() < 1000);
      await node.sees("tick", {}, ticks + 3);
      expect(seconds()).toBeLessThan(1000);
    },
  );
});

describe("actions", () => {
  it("reads rclpy's refusal of a cancel, whose code is 0, as a rejection", async ({ rig }) => {
    await rig.peer().serveAction(server, COUNT.type, { cancel: "refuse" });
    const node = await record(rig, [{ kind: "actionClient", ...COUNT }]);
    await node.sees("server", { up: true });
    node.send({ kind: "sendGoal", server, goalId: goalId(1), goal: {} });
    await node.sees("goalStatuses");
    node.send({ kind: "cancelGoal", server, goalId: goalId(1), requestId: 1 });
    expect((await node.sees("cancelReply")).answer).toBe("rejected");
  });

  it("never sends the zero id, which would cancel every goal", async ({ rig }) => {
    const node = await record(rig, [{ kind: "actionClient", ...COUNT }]);
    node.send({ kind: "cancelGoal", server, goalId: "0".repeat(32), requestId: 1 });
    expect((await node.sees("sendFailed")).reason).toContain("zero goal id");
  });

  it("shows a server that restarts after a crash as a new instance, and can use it", async ({ rig }) => {
    const crashing = rig.peer();
    await crashing.serveAction(server, COUNT.type);
    const node = await record(rig, [{ kind: "actionClient", ...COUNT }]);
    const [first] = (await node.sees("server", { up: true })).instances;
    crashing.signal("SIGKILL");
    await rig.peer().serveAction(server, COUNT.type);
    await until(() =>
      node
        .all("server", { up: true })
        .at(-1)
        ?.instances.some((instance) => instance !== first),
    );
    await node.waits(10);
    node.send({ kind: "sendGoal", server, goalId: goalId(1), goal: {} });
    expect((await node.sees("goalReply")).accepted).toBe(true);
  });

  it("serves an rclpy client through feedback, a cancel and the result", async ({ rig }) => {
    const node = await record(rig, [{ kind: "actionServer", ...COUNT }]);
    const sending = rig.peer().sendGoal(server, COUNT.type, { order: 3 });
    const { goalId: id, goal } = await node.sees("goalRequested");
    node.send({ kind: "acceptGoal", goalId: id, accepted: true });
    const sent = await sending;
    expect([sent.goalId, goal]).toEqual([id, { order: 3 }]);
    await until(() => node.send({ kind: "sendFeedback", goalId: id, feedback: { sequence: [1] } }) ?? sent.feedback[0]);
    expect(await sent.cancel()).toBe(true);
    await node.sees("cancelRequested", { goalId: id });
    node.send({ kind: "finishGoal", goalId: id, status: "canceled", result: { sequence: [1, 2] } });
    expect(await sent.result()).toEqual({ status: "canceled", result: { sequence: [1, 2] } });
  });

  it("forgets a served goal once its result has expired", async ({ rig }) => {
    const peer = rig.peer();
    await peer.clock();
    const node = await record(rig, [{ kind: "actionServer", ...COUNT }], ["-p", "use_sim_time:=true"]);
    await node.sees("tick");
    const sending = peer.sendGoal(server, COUNT.type, {});
    const { goalId: id } = await node.sees("goalRequested");
    node.send({ kind: "acceptGoal", goalId: id, accepted: true });
    node.send({ kind: "finishGoal", goalId: id, status: "succeeded", result: {} });
    await (await sending).result();
    await peer.clock({ jump_to: 3000 });
    await until(() => {
      node.send({ kind: "sendFeedback", goalId: id, feedback: {} });
      return node.all("sendFailed").at(-1)?.reason.includes("serves no goal");
    });
  });
});

describe("names", () => {
  it("remaps topics and actions once, also when two are swapped", async ({ rig }) => {
    const peer = rig.peer();
    const heard = await peer.echo("/b", TEXT.type, "latched");
    await peer.serveAction(server, COUNT.type);
    const node = await record(rig, [], ["-r", "a:=b", "-r", "b:=a", "-r", "fibonacci:=count"]);
    const [topic = "", action = ""] = ["a", "fibonacci"].map((name) => node.transport.resolve(name));
    node.transport.open([
      { kind: "publisher", name: topic, type: TEXT.type, latched: true },
      { kind: "actionClient", name: action, type: COUNT.type },
    ]);
    node.send({ kind: "publish", topic, message: { data: "swapped" } });
    expect(await until(() => heard[0])).toEqual({ data: "swapped" });
    expect((await node.sees("server", { up: true })).server).toBe(server);
  });

  it("refuses a second type for a name", async () => {
    const { transport } = await join();
    transport.open([{ kind: "publisher", ...TEXT, latched: false }]);
    const other = { name: TEXT.name, type: "std_msgs/msg/Bool" };
    expect(() => transport.open([{ kind: "publisher", ...other, latched: false }])).toThrow(
      "is open as std_msgs/msg/String",
    );
  });
});

describe("the node", () => {
  it("reports an exception in a callback, and runs on", async () => {
    const { transport, faults } = await join();
    transport.start(20, ({ kind }) => {
      throw new Error(kind);
    });
    await until(() => faults.filter((error) => (error as Error).message === "tick").length > 1);
    await transport.close();
    expect(faults.splice(0)).toContainEqual(new Error("tick"));
  });

  it("leaves signals to its caller", async () => {
    const before = process.listeners("SIGINT");
    const { transport } = await connect([], () => {});
    expect([transport.nodeName, process.listeners("SIGINT")]).toEqual(["/bt_bridge", before]);
    await transport.close();
  });

  it("logs to /rosout under its own name", async ({ rig }) => {
    const lines = await rig.peer().echo("/rosout", "rcl_interfaces/msg/Log", "latched");
    const node = await record(rig, [], ["-r", "__ns:=/robot1"]);
    node.connection.rosout("warn", "100% blocked");
    expect(await until(() => lines[0])).toMatchObject({ level: 30, name: "robot1.bt_bridge", msg: "100% blocked" });
  });
});
