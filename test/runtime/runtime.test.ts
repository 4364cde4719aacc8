import { describe, expect, it } from "vitest";
import { z } from "zod";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { serveScripted } from "../../src/adapters/memory/scripted-service.js";
import { installedRoundRobin } from "../../src/nav2/round-robin.js";
import { defineTopicLeaf } from "../../src/nodes/topic-leaf.js";
import { narrate } from "../../src/runtime/narrate.js";
import { document, serve, startNode } from "./harness.js";

const LONG = '<Sleep msec="600000"/>';
const TWO_TREES = `<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">${LONG}</BehaviorTree>
  <BehaviorTree ID="Double"><Script code="y := x * 2"/></BehaviorTree>
</root>`;

describe("loading", () => {
  it("refuses a wrong tree with its place and its fix", () => {
    expect(() => startNode("<Sequense><Work/></Sequense>")).toThrow(/tree\.xml:1:\d+: error[\s\S]*Sequence/);
  });

  it("waits until each lifecycle node is active, before every run", () => {
    const graph = new MemoryGraph();
    let id = 2;
    serveScripted(graph, {
      name: "/nav/get_state",
      type: "lifecycle_msgs/srv/GetState",
      respond: () => ({ current_state: { id } }),
    });
    const node = startNode("<AlwaysSuccess/>", { graph, parameters: { wait_for_active: "nav" } });
    graph.advance(60_000);
    expect(node.runtime.status).toMatchObject({ state: "waiting", waiting_for: ["nav to be active"] });
    id = 3;
    node.untilState("succeeded", 400);
    id = 2;
    node.call("start");
    graph.advance(1000);
    expect(node.runtime.status.state).toBe("waiting");
  });

  it("gives discovery its time only if the tree sends anything", () => {
    expect(startNode(LONG, { settleMs: 3000 }).untilState("running")).toBeLessThan(30);
    expect(startNode("<Work/>", { settleMs: 3000 }).untilState("running")).toBeCloseTo(3010, -2);
  });
});

describe("run control", () => {
  it("answers ~/start with the run's id, and refuses while one is under way", () => {
    const node = startNode(LONG, { parameters: { autostart: false } });
    expect([node.call("start"), node.call("start")]).toMatchObject([
      { success: true, message: "1" },
      { success: false },
    ]);
  });

  it("writes the values of ~/run and starts that tree in one step, halting the run under way", () => {
    const node = startNode(TWO_TREES);
    node.untilState("running");
    node.send("run", { id: "order-7", tree: "Double", values: { x: 21 } });
    node.graph.advance(200);
    expect(node.of("runEnded")).toMatchObject([
      { run: "1", reason: { code: "PREEMPTED" } },
      { run: "order-7", outcome: "succeeded" },
    ]);
    expect(node.published("~/blackboard").at(-1)).toMatchObject({
      v: 1,
      run: "order-7",
      tick: 1,
      values: { x: 21, y: 42 },
    });
  });

  it.each([
    { topic: "run", message: "{id: 1}", says: "JSON" },
    { topic: "run", message: { value: { x: 1 } }, says: '"value"' },
    { topic: "run", message: { tree: "Doubel", values: { x: 1 } }, says: "Double" },
    { topic: "set_blackboard", message: [1], says: "not a JSON object" },
    { topic: "goal_pose", message: { header: { stamp: { sec: 0, nanosec: 0 } } }, says: 'never reads the key "goal"' },
  ])("ignores a bad message on ~/$topic with a warning that holds $says", ({ topic, message, says }) => {
    const node = startNode(TWO_TREES);
    node.untilState("running");
    node.send(topic, message);
    expect(node.logs("warn")).toEqual([expect.stringContaining(says)]);
    expect([node.runtime.status.state, node.runtime.runs.id, node.get("x")]).toEqual(["running", "1", undefined]);
  });

  it("publishes the ending of a run that the next one replaces at once", () => {
    const node = startNode(LONG, { parameters: { autostart: false } });
    node.send("run", { id: "a" });
    node.send("run", { id: "b" });
    node.graph.advance(200);
    expect(node.published("~/status").slice(-2)).toMatchObject([
      { run: "a", state: "stopped", reason: { code: "PREEMPTED" } },
      { run: "b", state: "running" },
    ]);
  });

  it("warns of a value whose key is nearly one that the tree reads", () => {
    const node = startNode('<Script code="y := speed"/>', {
      parameters: { autostart: false, blackboard: [["speed", 1]] },
    });
    node.send("run", { values: { sped: 2, note: "" } });
    expect(node.logs("warn")).toEqual([expect.stringContaining('did you mean "speed"')]);
  });

  it("gives the topics of another tree of the file their own time to be heard", () => {
    const node = startNode(TWO_TREES.replace(/<Script[^>]*>/, '<NavigateDirect goal="1;0"/>'));
    node.graph.advance(20_000);
    node.send("run", { tree: "Double" });
    node.graph.advance(1000);
    expect(node.runtime.status.waiting_for).toEqual(["TF from base_link to map"]);
  });

  it("starts each run with fresh nodes and the same root blackboard", () => {
    const node = startNode('<RunOnce><Script code="n += 1"/></RunOnce>', {
      parameters: { blackboard: [["n", 0]], on_finish: "restart" },
    });
    node.graph.advance(2500);
    expect(node.get("n")).toBe(3);
  });

  it.each([
    { after: "a stop between runs", xml: "<AlwaysSuccess/>", act: (node) => node.call("stop") },
    { after: "a stop", xml: LONG, act: (node) => node.call("stop") },
    { after: "an error", xml: '<Script code="x := missing"/>', act: () => {} },
  ])("never restarts after $after", ({ xml, act }) => {
    const node = startNode(xml, { parameters: { on_finish: "restart" } });
    node.graph.advance(200);
    act(node);
    node.graph.advance(5000);
    expect(node.of("runStarted")).toHaveLength(1);
  });

  it.each([
    { xml: "<AlwaysSuccess/>", code: 0 },
    { xml: "<AlwaysFailure/>", code: 1 },
  ])("exits with $code after $xml if on_finish says so", ({ xml, code }) => {
    const node = startNode(xml, { parameters: { on_finish: "exit" } });
    node.graph.advance(200);
    expect(node.of("exit")).toMatchObject([{ code }]);
  });
});

describe("a tree on the node", () => {
  it("that retries without limit within one tick still hears a topic, and can still be stopped", () => {
    const Go = defineTopicLeaf({
      id: "Go",
      message: { type: "std_msgs/msg/Bool" },
      topic: "go",
      maxAgeS: 1,
      succeedIf: ({ data }) => data,
    });
    const xml = `<root><BehaviorTree ID="Main">
      <RetryUntilSuccessful num_attempts="-1"><Go/></RetryUntilSuccessful></BehaviorTree></root>`;
    const node = startNode(xml, { leaves: [Go], observers: [] });
    const talker = node.graph.node("/talker");
    talker.open([{ kind: "publisher", name: "/go", type: "std_msgs/msg/Bool", latched: true }]);
    talker.send({ kind: "publish", topic: "/go", message: { data: false } });
    node.graph.advance(200);
    expect(node.call("stop").success).toBe(true);
    node.call("start");
    node.graph.advance(800);
    expect(node.runtime.status.state).toBe("running");
    talker.send({ kind: "publish", topic: "/go", message: { data: true } });
    node.untilState("succeeded", 50);
  });

  it("starts its recoveries from the first again once the main branch has succeeded", () => {
    const note = (name) => `<Script code="tried += '${name}'"/>`;
    const xml = `<Repeat num_cycles="2"><RecoveryNode number_of_retries="6">
      <ScriptCondition code="tried == 'AB' || tried == 'ABA'" _onSuccess="done += 1" _failureIf="done == 1 &amp;&amp; tried == 'AB'"/>
      <Sequence><RoundRobin>${note("A")}${note("B")}${note("C")}</RoundRobin></Sequence>
    </RecoveryNode></Repeat>`;
    const blackboard = [
      ["tried", ""],
      ["done", 0],
    ];
    const node = startNode(xml, { leaves: [installedRoundRobin(() => undefined)], parameters: { blackboard } });
    node.untilState("succeeded");
    expect(node.get("tried")).toBe("ABA");
  });

  it("can use a ROS leaf in any subtree, with no keys passed down for it", () => {
    const graph = new MemoryGraph();
    serve(graph, "/work", { durationMs: 10, outcome: "aborted" });
    const xml = `<root BTCPP_format="4" main_tree_to_execute="A">
      <BehaviorTree ID="A"><SubTree ID="B" _autoremap="true"/></BehaviorTree>
      <BehaviorTree ID="B"><SubTree ID="C"/></BehaviorTree>
      <BehaviorTree ID="C"><Work error="{@error}"/></BehaviorTree></root>`;
    const node = startNode(xml, { graph });
    node.untilState("failed");
    expect([node.runtime.status.reason.node, node.get("error")]).toEqual(["B/C/Work", "ABORTED"]);
  });
});

describe("~/reload", () => {
  it("leaves the old tree running if the new one is wrong", () => {
    const node = startNode(LONG);
    node.untilState("running");
    node.files["tree.xml"] = document("<Nonsense/>");
    expect(node.call("reload")).toMatchObject({ success: false, message: expect.stringContaining("Nonsense") });
    expect([node.runtime.status.state, node.runtime.runs.id]).toEqual(["running", "1"]);
  });

  it("starts the new tree once the old one's goals have ended", () => {
    const graph = new MemoryGraph();
    const server = serve(graph, "/work", { cancelAfterMs: 800 });
    const node = startNode("<Work/>", { graph });
    graph.advance(200);
    node.files["tree.xml"] = document('<Script code="swapped := 1"/>');
    expect(node.call("reload").success).toBe(true);
    expect(node.until(() => node.get("swapped"))).toBeCloseTo(820, -2);
    expect(server.seen).toMatchObject([{ status: "canceled" }]);
  });

  it("goes on with the tree that was running, not the main one", () => {
    const node = startNode(TWO_TREES.replace(/<Script[^>]*>/, '<Sleep name="other" msec="9000"/>'));
    node.send("run", { tree: "Double" });
    node.call("reload");
    node.graph.advance(100);
    expect(node.runtime.status.running).toEqual(["other"]);
  });

  it("does not start a robot that an operator has stopped", () => {
    const node = startNode(LONG);
    node.call("stop");
    node.call("reload");
    node.graph.advance(1000);
    expect(node.runtime.status.state).toBe("stopped");
  });
});

describe("simulated time", () => {
  const xml = `<Timeout msec="5000">${LONG}</Timeout>`;
  const simulated = () =>
    startNode(xml, { graph: new MemoryGraph({ rosStartSec: null }), parameters: { use_sim_time: true } });

  it("times out after 5 simulated seconds, whatever the first sample, the rate and the pauses", () => {
    const node = simulated();
    const { graph } = node;
    graph.advance(20_000);
    expect(node.runtime.status.waiting_for).toEqual(["the first /clock message"]);
    graph.clock.jumpTo(1000);
    graph.clock.setRate(10);
    graph.advance(400);
    graph.clock.pause();
    graph.advance(60_000);
    expect(node.runtime.status.state).toBe("running");
    graph.clock.resume();
    node.untilState("failed");
    expect(node.of("runEnded")[0].stamp - node.of("runStarted")[0].stamp).toBeCloseTo(5, 1);
  });

  describe("that starts late, and far from zero", () => {
    const message = { type: "std_msgs/msg/String", schema: z.object({}) };
    const Heard = defineTopicLeaf({ id: "Heard", message, topic: "/news", maxAgeS: 1 });

    function waitForSimulator() {
      const graph = new MemoryGraph({ rosStartSec: null });
      const node = startNode("<Heard/>", { graph, leaves: [Heard], parameters: { use_sim_time: true } });
      graph.advance(20_000);
      return { node, graph, hear: () => node.runtime.step({ kind: "message", topic: "/news", message: {} }) };
    }

    it("does not age a message that came just before it", () => {
      const { node, graph, hear } = waitForSimulator();
      hear();
      graph.clock.jumpTo(1000);
      graph.advance(200);
      expect(node.runtime.status.state).toBe("succeeded");
    });

    it("is given time for its other topics", () => {
      const { node, graph, hear } = waitForSimulator();
      graph.clock.jumpTo(1000);
      graph.advance(2000);
      expect(node.runtime.status.waiting_for).toEqual(["a message on /news"]);
      hear();
      graph.advance(200);
      expect(node.runtime.status.state).toBe("succeeded");
    });
  });

  it("halts the run when it jumps back", () => {
    const node = startNode(xml, { parameters: { use_sim_time: true, on_finish: "exit" } });
    node.untilState("running");
    node.graph.clock.jumpTo(1);
    node.untilState("stopped", 100);
    node.graph.advance(100);
    expect([node.runtime.status.reason.code, node.of("exit")[0].code]).toEqual(["CLOCK_JUMP", 1]);
  });

  it("leaves a run alone when it is the wall clock that steps back", () => {
    const node = startNode(LONG);
    node.graph.advance(100);
    node.graph.clock.jumpTo(400);
    node.graph.advance(5);
    node.runtime.step({ kind: "watchdog" });
    expect([node.runtime.status.state, node.logs("warn")]).toEqual([
      "running",
      [expect.stringContaining("stepped back 600")],
    ]);
  });

  it("cancels while it is paused", () => {
    const graph = new MemoryGraph();
    const server = serve(graph, "/work");
    const node = startNode("<Work/>", { graph, parameters: { use_sim_time: true } });
    graph.advance(200);
    graph.clock.pause();
    const reply = node.call("stop");
    graph.advance(100);
    expect([server.seen[0].status, reply.success]).toEqual(["canceled", true]);
  });
});

describe("outputs", () => {
  it("carry each tick's own changes, whether they repeat the last tick's or not", () => {
    const check = '<ForceSuccess><ScriptCondition code="n < 4 || n == 7"/></ForceSuccess>';
    const xml = `<ReactiveSequence><Script code="n += 1"/>${check}${LONG}</ReactiveSequence>`;
    const node = startNode(xml, { parameters: { blackboard: [["n", 0]] } });
    node.graph.advance(200);
    const made = node.of("changes").map(({ tick, changes }) => [tick, changes]);
    expect(made.length).toBeGreaterThan(8);
    expect(node.published("~/events").map(({ tick, events }) => [tick, events])).toEqual(made);
  });

  it("limit the rate of the blackboard, and always carry the last change", () => {
    const node = startNode('<Retry num_attempts="52" current_attempt="{k}"><AlwaysFailure/></Retry>');
    node.graph.advance(3000);
    const sent = node.published("~/blackboard");
    expect(sent.length).toBeLessThanOrEqual(13);
    expect(sent.at(-1).values).toEqual({ k: 52 });
  });

  it("show a subtree's keys by path, filter keys, summarise long arrays and tag what JSON cannot hold", () => {
    const xml = `<root BTCPP_format="4" main_tree_to_execute="Main">
      <BehaviorTree ID="Main"><SubTree ID="Sub"/></BehaviorTree>
      <BehaviorTree ID="Sub"><Script code="inner := 1"/></BehaviorTree></root>`;
    const blackboard = [
      ["scan", new Float32Array(360)],
      ["range", Infinity],
      ["secret", 1],
      ["__proto__", 2],
    ];
    const node = startNode(xml, {
      parameters: { blackboard, publish_keys: ["scan", "range", "Sub/inner", "__proto__"] },
    });
    node.graph.advance(300);
    expect(Object.entries(node.published("~/blackboard").at(-1).values)).toEqual([
      ["scan", { summary: "360 items", length: 360, first: [0, 0, 0] }],
      ["range", { $number: "Infinity" }],
      ["__proto__", 2],
      ["Sub/inner", 1],
    ]);
  });

  it("plot numeric keys", () => {
    const node = startNode(LONG, { parameters: { plot_keys: "speed" } });
    node.send("set_blackboard", { speed: 0.25 });
    node.graph.advance(200);
    expect(node.published("~/values/speed")).toEqual([{ data: 0.25 }]);
  });

  it("show Retry's attempt in the status and the log, and repeat the status every second", () => {
    const lines = [];
    const xml = '<Retry num_attempts="3"><Delay delay_msec="4000"><AlwaysFailure/></Delay></Retry>';
    const node = startNode(xml);
    node.graph.advance(7500);
    node.events.forEach(narrate((_, message) => lines.push(message)));
    expect(node.published("~/status").at(-1).running).toEqual(["Retry (attempt 2 of 3)", "Retry/Delay"]);
    expect(node.published("~/status").length).toBeGreaterThanOrEqual(8);
    expect(lines).toContain("Retry: attempt 2 of 3");
  });

  it("stream every status change, the last tick's included", () => {
    const node = startNode("<Inverter><AlwaysFailure/></Inverter>", { parameters: { on_finish: "exit" } });
    node.graph.advance(200);
    const [batch, ...more] = node.published("~/events");
    expect([batch.tick, more]).toEqual([1, []]);
    expect(batch.events.map(({ node, status }) => `${node} ${status}`)).toEqual([
      "Inverter RUNNING",
      "Inverter/AlwaysFailure FAILURE",
      "Inverter/AlwaysFailure IDLE",
      "Inverter SUCCESS",
      "Inverter IDLE",
    ]);
  });

  it.each([
    { xml: '<Fallback><AlwaysFailure/><ScriptCondition code="0"/></Fallback>', node: "Fallback/ScriptCondition" },
    { xml: "<Inverter><Fallback><AlwaysFailure/><AlwaysSuccess/></Fallback></Inverter>", node: "Inverter" },
    { xml: `<Sequence><Timeout msec="10">${LONG}</Timeout></Sequence>`, node: "Sequence/Timeout" },
  ])("blame $node for the failure of the run", ({ xml, node: culprit }) => {
    const node = startNode(xml);
    node.untilState("failed");
    expect(node.runtime.status.reason.node).toBe(culprit);
  });

  it("go on when an observer throws", () => {
    const broken = () => {
      throw new Error("disk on fire");
    };
    const node = startNode("<AlwaysSuccess/>", { observers: [broken] });
    node.graph.advance(100);
    expect(node.runtime.status.state).toBe("succeeded");
  });
});
