import { describe, expect, it } from "vitest";
import { type Command, type Endpoint, EndpointError, type Transport } from "../../src/ros/transport.js";
import { goalId, Recorder, type Until } from "./recorder.js";

/** A graph for one test, on which the types below are known. */
export interface Graph {
  join(fullName: string): Promise<Transport>;
  until: Until;
}

const TEXT = { name: "/text", type: "std_msgs/msg/String" };
const SWITCH = { name: "/switch", type: "std_srvs/srv/SetBool" };
const COUNT = { name: "/count", type: "test_msgs/action/Fibonacci" };
const server = COUNT.name;
const [A, B] = [goalId(1), goalId(2)];

/** What every `Transport` promises. */
export function describeContract(adapter: string, createGraph: () => Graph) {
  function setUp() {
    const graph = createGraph();
    let count = 0;
    const node = async (endpoints: Endpoint[] = [], tickPeriodMs?: number) =>
      new Recorder(await graph.join(`/robot/node${++count}`), graph.until, endpoints, tickPeriodMs);
    return { ...graph, node };
  }

  async function withTopic(subscription: { qos: "reliable" | "match"; delivery: "every" | "latest" }) {
    const { node, until } = setUp();
    const talker = await node([{ kind: "publisher", ...TEXT, latched: false }]);
    const listener = await node([{ kind: "subscription", ...TEXT, ...subscription }]);
    const say = (data: string) => talker.send({ kind: "publish", topic: TEXT.name, message: { data } });
    const heard = () => listener.all("message").flatMap(({ message }) => (message.data ? [message.data] : []));
    // Nothing tells a publisher that it has been discovered.
    await until(() => say("") ?? listener.all("message").length);
    await listener.waits(10);
    return { listener, say, heard, until };
  }

  async function withAction() {
    const graph = setUp();
    const serving = await graph.node([{ kind: "actionServer", ...COUNT }]);
    const client = await graph.node([{ kind: "actionClient", ...COUNT }]);
    await client.sees("server", { server, up: true });
    const start = async (id: string, accepted = true) => {
      client.send({ kind: "sendGoal", server, goalId: id, goal: { order: 5 } });
      await serving.sees("goalRequested", { goalId: id });
      serving.send({ kind: "acceptGoal", goalId: id, accepted });
      return client.sees("goalReply", { goalId: id });
    };
    let requestId = 0;
    const cancel = async (id: string, from = client) => {
      from.send({ kind: "cancelGoal", server, goalId: id, requestId: ++requestId });
      return (await from.sees("cancelReply", { server, goalId: id, requestId })).answer;
    };
    return { ...graph, serving, client, start, cancel };
  }

  describe(`the ${adapter} transport`, () => {
    it("resolves private, relative and absolute names, and refuses a malformed one", async () => {
      const transport = await createGraph().join("/robot/node");
      expect(transport.nodeName).toBe("/robot/node");
      expect(["~/status", "scan", "/tf"].map((name) => transport.resolve(name))).toEqual([
        "/robot/node/status",
        "/robot/scan",
        "/tf",
      ]);
      for (const name of ["", "a b", "a//b", "1st", "a/"]) expect(() => transport.resolve(name)).toThrow(EndpointError);
    });

    it("describes the types that it knows, and will not open another", async () => {
      const transport = await createGraph().join("/node");
      expect(transport.describe(`${COUNT.type}_Result`)).toEqual({
        name: `${COUNT.type}_Result`,
        fields: { sequence: { type: "int32", array: {} } },
      });
      expect(transport.describe("std_msgs/msg/Strnig")).toBeUndefined();
      const open = () =>
        transport.open([{ kind: "publisher", name: "/a", type: "std_msgs/msg/Strnig", latched: false }]);
      expect(open).toThrow(EndpointError);
      expect(open).toThrow("std_msgs/msg/Strnig");
    });

    it("ticks and runs the watchdog on clocks that advance, until it is closed", async () => {
      const { node } = setUp();
      const [closing, other] = [await node(), await node()];
      const before = closing.transport.now();
      await closing.sees("tick", {}, 3);
      await closing.waits(2);
      expect(closing.transport.now().rosNs).toBeGreaterThan(before.rosNs);
      expect(closing.transport.now().steadyMs).toBeGreaterThan(before.steadyMs);
      const delivered = closing.events.length;
      await closing.transport.close();
      closing.send({ kind: "publish", topic: "/nowhere", message: {} });
      await other.waits(3);
      expect(closing.events).toHaveLength(delivered);
    });

    it.each(["reliable", "match"] as const)("delivers every message once and in order, with %s QoS", async (qos) => {
      const { say, heard, until, listener } = await withTopic({ qos, delivery: "every" });
      const texts = ["one", "two", "two", "größer 🤖"];
      texts.forEach(say);
      await until(() => heard().length >= texts.length);
      await listener.waits(3);
      expect(heard()).toEqual(texts);
    });

    it("delivers only the newest message of a `latest` topic, just before a tick", async () => {
      const { say, heard, until, listener } = await withTopic({ qos: "reliable", delivery: "latest" });
      ["one", "two", "three"].forEach(say);
      await until(() => heard().includes("three"));
      const kinds = listener.events.map(({ kind }) => kind);
      expect(kinds.filter((_, index) => kinds[index - 1] === "message")).toEqual(
        listener.all("message").map(() => "tick"),
      );
    });

    it("delivers every message once a `latest` topic is also opened for that", async () => {
      const { say, heard, until, listener } = await withTopic({ qos: "reliable", delivery: "latest" });
      listener.transport.open([{ kind: "subscription", ...TEXT, qos: "reliable", delivery: "every" }]);
      await until(() => say("ready") ?? heard().length);
      ["one", "two", "three"].forEach(say);
      await until(() => heard().includes("three"));
      expect(heard().slice(-3)).toEqual(["one", "two", "three"]);
    });

    it.each(["latched", "match"] as const)("gives a late %s subscriber the last latched message", async (qos) => {
      const { node } = setUp();
      const talker = await node([{ kind: "publisher", ...TEXT, latched: true }]);
      for (const data of ["old", "new"]) talker.send({ kind: "publish", topic: TEXT.name, message: { data } });
      const listener = await node();
      listener.transport.open([{ kind: "subscription", ...TEXT, qos, delivery: "every" }]);
      expect((await listener.sees("message")).message).toEqual({ data: "new" });
    });

    it("pairs each response with its request, in whatever order they are answered", async () => {
      const { node } = setUp();
      const client = await node([{ kind: "serviceClient", ...SWITCH }]);
      const serving = await node([{ kind: "serviceServer", ...SWITCH }]);
      await client.sees("server", { server: SWITCH.name, up: true });
      client.send({ kind: "callService", server: SWITCH.name, requestId: 7, request: { data: true } });
      client.send({ kind: "callService", server: SWITCH.name, requestId: 8, request: {} });
      await serving.sees("request", { service: SWITCH.name }, 2);
      for (const { requestId, request } of serving.all("request").reverse()) {
        serving.send({ kind: "respond", requestId, response: { message: `got ${request.data}` } });
      }
      expect((await client.sees("response", { requestId: 7 })).response).toEqual({
        success: false,
        message: "got true",
      });
      expect((await client.sees("response", { requestId: 8 })).response.message).toBe("got false");
      await serving.transport.close();
      await client.sees("server", { server: SWITCH.name, up: false });
    });

    it("carries a goal, its feedback and its result under the caller's id", async () => {
      const { serving, client, start, until } = await withAction();
      expect(await start(A)).toEqual({ kind: "goalReply", server, goalId: A, accepted: true });
      expect(serving.all("goalRequested")).toEqual([
        { kind: "goalRequested", action: server, goalId: A, goal: { order: 5 } },
      ]);
      client.send({ kind: "requestResult", server, goalId: A });
      const feedback = await until(
        () =>
          serving.send({ kind: "sendFeedback", goalId: A, feedback: { sequence: [0, 1] } }) ??
          client.all("feedback")[0],
      );
      expect(feedback).toEqual({ kind: "feedback", server, goalId: A, feedback: { sequence: Int32Array.of(0, 1) } });
      serving.send({ kind: "finishGoal", goalId: A, status: "succeeded", result: { sequence: [0, 1, 1] } });
      expect(await client.sees("result")).toMatchObject({
        goalId: A,
        status: "succeeded",
        result: { sequence: Int32Array.of(0, 1, 1) },
      });
    });

    it.each(["aborted", "canceled"] as const)(
      "keeps the result of a goal that ended %s until it is asked for",
      async (status) => {
        const { serving, client, start } = await withAction();
        await start(A);
        serving.send({ kind: "finishGoal", goalId: A, status, result: {} });
        client.send({ kind: "requestResult", server, goalId: A });
        expect((await client.sees("result")).status).toBe(status);
      },
    );

    it("does not hold a goal that it rejected", async () => {
      const { client, start, cancel } = await withAction();
      expect((await start(A, false)).accepted).toBe(false);
      expect(await cancel(A)).toBe("unknown");
      client.send({ kind: "requestResult", server, goalId: A });
      expect((await client.sees("result")).status).toBe("unknown");
    });

    it("rejects an id that it already holds", async () => {
      const { serving, client, start } = await withAction();
      await start(A);
      client.send({ kind: "sendGoal", server, goalId: A, goal: {} });
      expect((await client.sees("goalReply", {}, 2)).accepted).toBe(false);
      expect(serving.all("goalRequested")).toHaveLength(1);
    });

    it("calls a goal unknown when its cancel comes before the accept", async () => {
      const { serving, client, cancel } = await withAction();
      client.send({ kind: "sendGoal", server, goalId: A, goal: {} });
      await serving.sees("goalRequested");
      expect(await cancel(A)).toBe("unknown");
      serving.send({ kind: "acceptGoal", goalId: A, accepted: true });
      await client.sees("goalReply");
      expect(await cancel(A)).toBe("canceling");
    });

    it("cancels only the goal that is named, and calls it terminated while it is still canceling", async () => {
      const { serving, start, cancel } = await withAction();
      await start(A);
      await start(B);
      expect([await cancel(A), await cancel(A)]).toEqual(["canceling", "terminated"]);
      expect(serving.all("cancelRequested")).toEqual([{ kind: "cancelRequested", action: server, goalId: A }]);
    });

    it("lets a late node find and cancel another's goal without knowing its type", async () => {
      const { node, start, cancel, until } = await withAction();
      await start(A);
      const sweeper = await node();
      await until(() => sweeper.all("actionsListed").at(-1)?.servers.includes(server));
      sweeper.send({ kind: "watchAction", server });
      await sweeper.sees("server", { server, up: true });
      expect((await sweeper.sees("goalStatuses")).goals).toEqual([{ goalId: A, status: "executing" }]);
      expect(await cancel(A, sweeper)).toBe("canceling");
    });

    it("keeps another client's feedback to itself", async () => {
      const { node, serving, client, start } = await withAction();
      const bystander = await node([{ kind: "actionClient", ...COUNT }]);
      await bystander.sees("server", { up: true });
      await start(A);
      await client.waits(3);
      serving.send({ kind: "sendFeedback", goalId: A, feedback: {} });
      await client.sees("feedback");
      await bystander.waits(3);
      expect(bystander.all("feedback")).toEqual([]);
    });

    it("reports an ended goal in one status event only", async () => {
      const { serving, client, start, until } = await withAction();
      const reported = () => client.all("goalStatuses").flatMap(({ goals }) => goals);
      await start(A);
      serving.send({ kind: "finishGoal", goalId: A, status: "succeeded", result: {} });
      await start(B);
      await until(() => reported().some((goal) => goal.goalId === B));
      serving.send({ kind: "finishGoal", goalId: B, status: "aborted", result: {} });
      await until(() => reported().some(({ status }) => status === "aborted"));
      expect(reported().filter(({ status }) => status === "succeeded")).toEqual([{ goalId: A, status: "succeeded" }]);
    });

    it("reports a server's exit, and its successor as another instance", async () => {
      const { node, serving, client, until } = await withAction();
      const first = await client.sees("server", { up: true });
      await serving.transport.close();
      await until(() => client.all("server").at(-1)?.instances.length === 0);
      expect(client.all("server").at(-1)?.up).toBe(false);
      await node([{ kind: "actionServer", ...COUNT }]);
      const second = await client.sees("server", { up: true }, 2);
      expect([first.instances.length, second.instances.length]).toEqual([1, 1]);
      expect(second.instances).not.toEqual(first.instances);
    });

    it.each<{ fault: string; command: Command; names: string }>([
      {
        fault: "a misspelt field",
        command: { kind: "sendGoal", server, goalId: A, goal: { odrer: 1 } },
        names: "odrer",
      },
      {
        fault: "text for a number",
        command: { kind: "sendGoal", server, goalId: A, goal: { order: "1" } },
        names: "order",
      },
      { fault: "a fraction", command: { kind: "sendGoal", server, goalId: A, goal: { order: 1.5 } }, names: "order" },
      {
        fault: "an overflow",
        command: { kind: "sendGoal", server, goalId: A, goal: { order: 2 ** 31 } },
        names: "order",
      },
      { fault: "an unopened topic", command: { kind: "publish", topic: "/other", message: {} }, names: "/other" },
      {
        fault: "an unwatched action",
        command: { kind: "cancelGoal", server: "/other", goalId: A, requestId: 1 },
        names: "/other",
      },
      { fault: "an answer to no request", command: { kind: "respond", requestId: 99, response: {} }, names: "99" },
      { fault: "an answer to no goal", command: { kind: "acceptGoal", goalId: B, accepted: true }, names: B },
    ])("reports $fault after `send` has returned", async ({ command, names }) => {
      const client = await setUp().node([{ kind: "actionClient", ...COUNT }]);
      client.send(command);
      expect(client.all("sendFailed")).toEqual([]);
      expect(await client.sees("sendFailed")).toEqual({
        kind: "sendFailed",
        command,
        reason: expect.stringContaining(names),
      });
    });

    it("keeps a goal running when its result does not fit", async () => {
      const { serving, client, start } = await withAction();
      await start(A);
      client.send({ kind: "requestResult", server, goalId: A });
      serving.send({ kind: "finishGoal", goalId: A, status: "succeeded", result: { sequense: [] } });
      await serving.sees("sendFailed");
      serving.send({ kind: "finishGoal", goalId: A, status: "aborted", result: {} });
      expect((await client.sees("result")).status).toBe("aborted");
    });
  });
}
