import { expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { defineTopicLeaf } from "../../src/nodes/topic-leaf.js";
import { followPace } from "./follow-pace.js";
import { serve, startNode } from "./harness.js";

const PERIOD_MS = 20;
const FLAG = "std_msgs/msg/Bool";
const IsClear = defineTopicLeaf({
  id: "IsClear",
  message: { type: FLAG },
  topic: "clear",
  maxAgeS: Infinity,
  succeedIf: ({ data }) => data === true,
});

function startPaced(xml, options = {}) {
  const graph = options.graph ?? new MemoryGraph();
  const transport = graph.node("/bt_bridge");
  const counts = followPace(graph, transport);
  const node = startNode(xml, { ...options, graph, transport, leaves: [IsClear] });
  const during = (ms: number) => {
    Object.assign(counts, { tick: 0, watchdog: 0 });
    graph.advance(ms);
    return { ...counts };
  };
  return { ...node, during };
}

it("has no ticks and few steps while there is no run, and starts one within a period", () => {
  const node = startPaced("<AlwaysSuccess/>", { parameters: { autostart: false } });
  node.graph.advance(11_000);
  const { tick, watchdog } = node.during(10_000);
  expect(tick).toBe(0);
  expect(watchdog).toBeLessThanOrEqual(50);
  node.call("start");
  expect(node.untilState("succeeded")).toBeLessThanOrEqual(PERIOD_MS);
  expect(node.published("/diagnostics").at(-1).status[0].values).toEqual([{ key: "overruns", value: "0" }]);
});

it("rests while a goal runs, and halts it within a period of a change to its guard", () => {
  const node = startPaced('<ReactiveSequence><ScriptCondition code="go"/><Work/></ReactiveSequence>', {
    parameters: { blackboard: [["go", true]] },
  });
  serve(node.graph, "/work");
  node.graph.advance(1000);
  expect(node.during(5130).tick).toBeLessThan(45);
  node.send("set_blackboard", { go: false });
  expect(node.until(() => node.of("runEnded").length > 0)).toBeLessThanOrEqual(PERIOD_MS);
});

it.each([
  '<Sleep msec="1234"/>',
  '<Timeout msec="1234"><Sleep msec="9000"/></Timeout>',
  '<Delay delay_msec="1234"><AlwaysSuccess/></Delay>',
  '<Retry num_attempts="3" delay_msec="617"><AlwaysFailure/></Retry>',
  '<Retry num_attempts="70"><AlwaysFailure/></Retry>',
  '<Sequence><Script code="n := 0"/><KeepRunningUntilFailure><Sequence><Script code="n += 1"/><ScriptCondition code="n != 70"/></Sequence></KeepRunningUntilFailure></Sequence>',
  '<Parallel success_count="1"><Precondition if="done == 1" else="RUNNING"><AlwaysSuccess/></Precondition><Sequence><Sleep msec="500"/><Script code="done := 1"/><Sleep msec="9000"/></Sequence></Parallel>',
])("ends %s at the same time as with every tick", (xml) => {
  const [paced, plain] = [startPaced, startNode].map((start) => {
    const node = start(xml, { parameters: { blackboard: [["done", 0]] } });
    return node.until(() => node.of("runEnded").length > 0);
  });
  expect(paced).toBe(plain);
  expect(plain).toBeGreaterThan(500);
});

it("keeps the full rate while a guard reads a topic", () => {
  const graph = new MemoryGraph();
  const sensor = graph.node("/sensor");
  sensor.open([{ kind: "publisher", name: "/clear", type: FLAG, latched: true }]);
  sensor.send({ kind: "publish", topic: "/clear", message: { data: true } });
  const node = startPaced('<ReactiveSequence><IsClear/><Sleep msec="9000"/></ReactiveSequence>', { graph });
  graph.advance(1000);
  expect(node.during(1000).tick).toBe(1000 / PERIOD_MS);
});

it("counts the time for which a message was held back in its age", () => {
  const { runtime } = startNode("<IsClear/>", { leaves: [IsClear] });
  runtime.step({ kind: "message", topic: "/clear", message: { data: true }, ageMs: 4000 });
  expect(runtime.link.monotonicS - runtime.link.latest("/clear").measuredS).toBeCloseTo(4);
});

it("writes no ~/events while nobody listens", () => {
  const graph = new MemoryGraph();
  const transport = Object.assign(graph.node("/bt_bridge"), { hasSubscribers: () => false });
  const node = startNode("<AlwaysSuccess/>", { graph, transport });
  node.untilState("succeeded");
  graph.advance(200);
  expect([node.published("~/events"), node.published("~/status").at(-1).state]).toEqual([[], "succeeded"]);
});
