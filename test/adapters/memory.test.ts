import { describe, expect, it } from "vitest";
import { type GraphOptions, MemoryGraph } from "../../src/adapters/memory/graph.js";
import { ScriptedServer, type ScriptedServerOptions } from "../../src/adapters/memory/scripted-server.js";
import { serveScripted } from "../../src/adapters/memory/scripted-service.js";
import { createStatusDigest } from "../../src/ros/status-digest.js";
import type { RosEvent } from "../../src/ros/transport.js";

const ACTION = { name: "/drive", type: "test/action/Drive" };

function listener(graph: MemoryGraph, name = "/client") {
  const node = graph.node(name);
  const events: RosEvent[] = [];
  node.start(20, (event) => events.push(event));
  const heard = <Kind extends RosEvent["kind"]>(kind: Kind) =>
    events.filter((event): event is Extract<RosEvent, { kind: Kind }> => event.kind === kind);
  return { node, events, heard };
}

function actionRig(options: Partial<ScriptedServerOptions> = {}, graphOptions: GraphOptions = {}) {
  const graph = new MemoryGraph(graphOptions);
  const server = new ScriptedServer(graph, { ...ACTION, ...options });
  const client = listener(graph);
  client.node.open([{ kind: "actionClient", ...ACTION }]);
  graph.advance(10);
  const to = { server: ACTION.name };
  return {
    ...client,
    graph,
    server,
    send: (goalId: string) => client.node.send({ kind: "sendGoal", ...to, goalId, goal: {} }),
    cancel: (goalId: string) => client.node.send({ kind: "cancelGoal", ...to, goalId, requestId: 1 }),
    askResult: (goalId: string) => client.node.send({ kind: "requestResult", ...to, goalId }),
    answers: () => client.heard("cancelReply").map(({ answer }) => answer),
    statuses: () => server.seen.map(({ status }) => status),
  };
}

describe("the status digest", () => {
  it("repeats live goals and gives each ended one once", () => {
    const digest = createStatusDigest();
    const list = [
      { goalId: "a", status: "succeeded" },
      { goalId: "b", status: "executing" },
    ] as const;
    expect([digest(list), digest(list), digest(list)]).toEqual([list, [list[1]], [list[1]]]);
  });
});

describe("time on the memory graph", () => {
  it("ticks on ROS time and keeps the watchdog on steady time", () => {
    const graph = new MemoryGraph();
    const { heard } = listener(graph);
    const countsAfterSecond = () => {
      graph.advance(1000);
      return [heard("tick").length, heard("watchdog").length];
    };
    expect(countsAfterSecond()).toEqual([50, 20]);
    graph.clock.setRate(10);
    expect(countsAfterSecond()).toEqual([550, 40]);
    graph.clock.pause();
    expect(countsAfterSecond()).toEqual([550, 60]);
    graph.clock.resume();
    expect(countsAfterSecond()).toEqual([1050, 80]);
  });

  it("makes up no ticks after a jump, and has none before the first sample", () => {
    const graph = new MemoryGraph({ rosStartSec: null });
    const { node, heard } = listener(graph);
    graph.advance(1000);
    expect([heard("tick").length, node.now().rosNs]).toEqual([0, 0n]);
    graph.clock.jumpTo(500);
    graph.advance(100);
    expect([heard("tick").length, node.now().rosNs]).toEqual([6, 500_100_000_000n]);
    graph.clock.jumpTo(3);
    graph.advance(100);
    expect(heard("tick")).toHaveLength(11);
  });
});

describe("topics on the memory graph", () => {
  const topic = { name: "/news", type: "test/msg/News" };

  it("keeps one publisher's order whatever the delays, and loses what the link drops", () => {
    const fates = [50, 1, "drop", 1] as const;
    let sent = 0;
    const graph = new MemoryGraph({ link: () => fates[sent++] });
    const { node, heard } = listener(graph);
    node.open([
      { kind: "publisher", ...topic, latched: false },
      { kind: "subscription", ...topic, qos: "reliable", delivery: "every" },
    ]);
    for (const n of [0, 1, 2, 3]) node.send({ kind: "publish", topic: topic.name, message: { n } });
    graph.advance(100);
    expect(heard("message").map(({ message }) => message.n)).toEqual([0, 1, 3]);
  });

  it("checks and fills in messages once it has schemas", () => {
    const fields = { id: { type: "int64" }, data: { type: "uint8", array: {} }, text: { type: "string" } } as const;
    const graph = new MemoryGraph({ schemas: [{ name: topic.type, fields }] });
    const { node, heard } = listener(graph);
    node.open([
      { kind: "publisher", ...topic, latched: false },
      { kind: "subscription", ...topic, qos: "match", delivery: "every" },
    ]);
    for (const message of [{ id: 7, data: [1] }, { txet: "" }, { data: [256] }]) {
      node.send({ kind: "publish", topic: topic.name, message });
    }
    graph.advance(5);
    expect(heard("message").map(({ message }) => message)).toEqual([{ id: 7n, data: Uint8Array.of(1), text: "" }]);
    expect(heard("sendFailed").map(({ reason }) => reason)).toEqual([
      expect.stringContaining('no field "txet"'),
      expect.stringContaining("data[0] is a uint8"),
    ]);
    expect(() => node.open([{ kind: "publisher", name: "/a", type: "no/msg/Such", latched: false }])).toThrow("Such");
  });
});

describe("actions on the memory graph", () => {
  it("holds a result until the goal ends, and forgets it 10 s later", () => {
    const { graph, send, askResult, heard } = actionRig({ script: { durationMs: 500, result: { n: 1 } } });
    send("a");
    askResult("a");
    graph.advance(400);
    expect(heard("result")).toEqual([]);
    graph.advance(10_200);
    askResult("a");
    graph.advance(10);
    expect(heard("result")).toMatchObject([{ status: "succeeded", result: { n: 1 } }, { status: "unknown" }]);
  });

  it("lets a cancel overtake its goal, and calls a canceling goal terminated", () => {
    const { graph, send, cancel, answers, statuses } = actionRig(
      { script: { cancelAfterMs: 300 } },
      { link: ({ kind }) => (kind === "goal" ? 50 : 1) },
    );
    send("a");
    for (let i = 0; i < 3; i++) {
      cancel("a");
      graph.advance(100);
    }
    expect([answers(), statuses()]).toEqual([["unknown", "canceling", "terminated"], ["canceling"]]);
    graph.advance(200);
    expect(statuses()).toEqual(["canceled"]);
  });

  it("rejects an id that it still holds", () => {
    const { graph, send, heard } = actionRig();
    send("a");
    send("a");
    graph.advance(10);
    expect(heard("goalReply").map(({ accepted }) => accepted)).toEqual([true, false]);
  });

  it("shows a restart beside the killed server, which goes 20 s later", () => {
    const { graph, server, heard } = actionRig();
    server.restart();
    graph.advance(19_000);
    expect(heard("server").map(({ instances }) => instances.length)).toEqual([1, 2]);
    graph.advance(1100);
    expect(heard("server").map(({ instances }) => instances.length)).toEqual([1, 2, 1]);
  });

  it("tells a late watcher of a live goal, but not before it has discovered the server", () => {
    const { graph, send } = actionRig(
      {},
      { link: ({ kind, to }) => (kind === "discovery" && to === "/late" ? 2000 : 1) },
    );
    send("a");
    graph.advance(10);
    const late = listener(graph, "/late");
    late.node.send({ kind: "watchAction", server: ACTION.name });
    graph.advance(1900);
    expect(late.heard("goalStatuses")).toEqual([]);
    graph.advance(200);
    expect(late.heard("actionsListed")).toMatchObject([{ servers: [ACTION.name] }]);
    expect(late.heard("goalStatuses")).toMatchObject([{ goals: [{ goalId: "a", status: "executing" }] }]);
  });

  it("keeps the last ten requests for a frozen server", () => {
    const { graph, server, send, heard } = actionRig();
    graph.freeze(server.nodeName);
    for (let i = 0; i < 12; i++) send(`g${i}`);
    graph.advance(1000);
    expect(heard("goalReply")).toEqual([]);
    graph.thaw(server.nodeName);
    graph.advance(10);
    expect(heard("goalReply").map(({ goalId }) => goalId)).toEqual(Array.from({ length: 10 }, (_, i) => `g${i + 2}`));
  });
});

describe("scripted servers", () => {
  it.each([
    { cancel: "refuse", answer: "rejected", status: "executing" },
    { cancel: "ignore", answer: "canceling", status: "canceling" },
    { cancel: "accept", answer: "canceling", status: "canceled" },
  ] as const)("can $cancel a cancel", ({ cancel, answer, status }) => {
    const rig = actionRig({ script: { cancel } });
    rig.send("a");
    rig.cancel("a");
    rig.graph.advance(1000);
    expect([rig.answers(), rig.statuses()]).toEqual([[answer], [status]]);
  });

  it("aborts a goal that a newer one preempts, and one that arrives while it stops", () => {
    const { graph, send, cancel, statuses } = actionRig({ singleGoal: true, script: { cancelAfterMs: 300 } });
    send("a");
    send("b");
    cancel("b");
    graph.advance(100);
    send("c");
    graph.advance(500);
    expect(statuses()).toEqual(["aborted", "canceled", "aborted"]);
  });

  it("answers nothing during a goal when it is single-threaded, but still sends feedback", () => {
    const script = { durationMs: 1000, feedback: { n: 1 } };
    const { graph, send, cancel, answers, heard } = actionRig({ singleThreaded: true, script });
    send("a");
    cancel("a");
    graph.advance(950);
    expect([answers(), heard("feedback").length]).toEqual([[], 10]);
    graph.advance(100);
    expect(answers()).toEqual(["terminated"]);
  });

  it("answers a service call after its delay", () => {
    const graph = new MemoryGraph();
    const service = { name: "/echo", type: "test/srv/Echo" };
    serveScripted(graph, { ...service, respond: (request) => request, delayMs: 100 });
    const { node, heard } = listener(graph);
    node.open([{ kind: "serviceClient", ...service }]);
    graph.advance(10);
    node.send({ kind: "callService", server: service.name, requestId: 7, request: { n: 1 } });
    graph.advance(100);
    expect(heard("response")).toEqual([]);
    graph.advance(5);
    expect(heard("response")).toEqual([{ kind: "response", requestId: 7, response: { n: 1 } }]);
  });
});
