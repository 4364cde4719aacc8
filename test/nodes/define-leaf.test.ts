import { runInThisContext } from "node:vm";
import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { serveScripted } from "../../src/adapters/memory/scripted-service.js";
import {
  defineActionLeaf,
  defineLeaf,
  definePublishLeaf,
  defineServiceLeaf,
  defineTopicLeaf,
  z,
} from "../../src/index.js";
import { serve, startNode } from "../runtime/harness.js";
import { describeType, ending, publisher } from "./support.js";

const start = (leaf, xml = `<${leaf.id}/>`, graph = new MemoryGraph()) => startNode(xml, { graph, leaves: [leaf] });
const action = { id: "Turn", action: { type: "lab/action/Turn" }, server: "turn", toGoal: () => ({}) };
const service = { id: "Ask", service: { type: "lab/srv/Ask" }, server: "ask" };
const topic = { id: "Hear", message: { type: "lab/msg/Level" }, topic: "level", maxAgeS: 1 };
const publish = { id: "Say", message: { type: "lab/msg/Word" }, topic: "word", toMessage: () => ({}) };

describe("defineActionLeaf", () => {
  it("maps inputs to the goal, and feedback and the result to outputs", () => {
    const leaf = defineActionLeaf({
      ...action,
      inputs: { angle: z.number().default(1.5) },
      outputs: { turned: z.number() },
      toGoal: ({ angle }, now, robot) => ({ angle, sec: now.sec, frame: robot.globalFrame }),
      onFeedback: ({ so_far }) => ({ turned: so_far }),
      onResult: ({ total }) => ({ turned: total }),
    });
    const node = start(leaf, '<Turn turned="{turned}" error="{error}"/>');
    const server = serve(node.graph, "/turn", { durationMs: 300, feedback: { so_far: 1 }, result: { total: 2 } });
    node.until(() => node.get("turned") === 1);
    expect([ending(node), node.get("turned"), node.get("error")]).toEqual(["succeeded", 2, ""]);
    expect(server.seen[0].goal).toEqual({ angle: 1.5, sec: 1000, frame: "map" });
  });

  it.each([
    ["REJECTED", {}, { reject: true }],
    ["ABORTED", {}, { durationMs: 10, outcome: "aborted" }],
    ["CANCELED", {}, { durationMs: 10, outcome: "canceled" }],
    ["CONDITION_FALSE", {}, { durationMs: 10, result: { success: false } }],
    ["CONDITION_FALSE", { succeedIf() {} }, { durationMs: 10 }],
    ["TIMEOUT", { timeoutS: 1 }, {}],
    ["BAD_INPUT", { action: { type: "lab/action/Turn", goal: z.object({ angle: z.number() }) } }, {}],
    ["EXCEPTION", { onFeedback: () => JSON.parse("{") }, { feedback: {} }],
  ])("ends with %s and leaves no goal running", (code, spec, script) => {
    const node = start(defineActionLeaf({ ...action, ...spec }));
    const server = serve(node.graph, "/turn", script);
    expect([ending(node), server.live]).toEqual([code, []]);
  });

  it("holds a resource whatever the case of its name", () => {
    const node = start(defineActionLeaf({ ...action, resource: "Base" }), "<Parallel><Drive/><Turn/></Parallel>");
    const [, turn] = [serve(node.graph, "/drive"), serve(node.graph, "/turn")];
    expect([ending(node), turn.seen]).toEqual(["RESOURCE_BUSY", []]);
  });

  it("keeps its timeout when the wall clock steps back", () => {
    const node = start(defineActionLeaf({ ...action, timeoutS: 3 }));
    const server = serve(node.graph, "/turn");
    node.until(() => server.live.length > 0);
    node.graph.clock.jumpTo(node.runtime.link.nowS - 70);
    expect(node.until(() => server.live.length === 0) / 1000).toBeCloseTo(3, 0);
  });

  it("cancels its goal when it is halted", () => {
    const node = start(defineActionLeaf(action), '<Timeout msec="500"><Turn/></Timeout>');
    const server = serve(node.graph, "/turn");
    ending(node);
    expect(server.seen).toMatchObject([{ status: "canceled", cancels: 1 }]);
  });
});

describe("defineServiceLeaf", () => {
  it("calls once, and maps the response to outputs", () => {
    const leaf = defineServiceLeaf({
      ...service,
      inputs: { n: z.int() },
      outputs: { twice: z.int() },
      toRequest: ({ n }) => ({ n }),
      onResponse: ({ twice }) => ({ twice }),
    });
    const node = start(leaf, '<Ask n="4" twice="{twice}"/>');
    serveScripted(node.graph, { name: "/ask", type: "any", delayMs: 200, respond: ({ n }) => ({ twice: 2 * n }) });
    expect([ending(node), node.get("twice"), node.commands("callService").length]).toEqual(["succeeded", 8, 1]);
  });

  it.each([
    ["SERVER_ABSENT", undefined],
    ["TIMEOUT", () => undefined],
    ["CONDITION_FALSE", () => ({ success: false })],
  ])("fails with %s", (code, respond) => {
    const node = start(defineServiceLeaf(service));
    if (respond) serveScripted(node.graph, { name: "/ask", type: "any", respond });
    expect(ending(node)).toBe(code);
  });
});

describe("defineTopicLeaf", () => {
  const high = { ...topic, succeedIf: ({ level }) => level > 5 || "it is low" };

  it.each([
    ["succeeded", { level: 6 }],
    ["CONDITION_FALSE", { level: 1 }],
    ["STALE", { level: 6, header: { stamp: { sec: 990, nanosec: 0 } } }],
    ["NO_MESSAGE", undefined],
  ])("ends with %s", (code, message) => {
    const node = start(defineTopicLeaf(high));
    if (message) publisher(node.graph, "/level")(message);
    expect(ending(node)).toBe(code);
  });

  it("goes stale when its publisher falls silent, and writes nothing from then on", () => {
    const leaf = defineTopicLeaf({ ...topic, outputs: { level: z.number() }, onMessage: ({ level }) => ({ level }) });
    const tree = `<Sequence><Hear level="{fresh}"/><Sleep msec="1500"/><Hear level="{old}"/></Sequence>`;
    const node = start(leaf, tree);
    publisher(node.graph, "/level")({ level: 6 });
    expect([ending(node), node.get("fresh"), node.get("old")]).toEqual(["STALE", 6, undefined]);
  });

  it("waits until its condition holds", () => {
    const node = start(defineTopicLeaf({ ...high, wait: true }));
    const send = publisher(node.graph, "/level");
    send({ level: 1 });
    node.graph.advance(5000);
    expect(node.runtime.status.state).toBe("running");
    send({ level: 6 });
    expect(ending(node)).toBe("succeeded");
  });

  it("gives up waiting, and says what it last saw", () => {
    const node = start(defineTopicLeaf({ ...high, wait: true, timeoutS: 0.5 }));
    publisher(node.graph, "/level")({ level: 1 });
    expect([ending(node), node.runtime.status.reason.message]).toEqual(["TIMEOUT", "After 0.5 s: /level: it is low."]);
  });
});

describe("definePublishLeaf", () => {
  it("publishes once, on the topic that the tree names, and not from a branch that is never tried", () => {
    const leaf = definePublishLeaf({
      ...publish,
      inputs: { word: z.string() },
      toMessage: (inputs) => ({ w: inputs.word }),
    });
    const node = start(leaf, '<Fallback><Say word="a" topic_name="other"/><Say word="b"/></Fallback>');
    expect([ending(node), node.published("/other"), node.published("/word")]).toEqual(["succeeded", [{ w: "a" }], []]);
  });

  it.each([
    [{ x: 1 }, "succeeded", [{ x: 1 }]],
    [{ v: 1 }, "BAD_INPUT", []],
  ])("checks %j against its type, and leaves the defaults of the rest to the transport", (message, outcome, sent) => {
    const type = "geometry_msgs/msg/Quaternion";
    const leaf = definePublishLeaf({ ...publish, message: { type }, toMessage: () => message });
    const graph = new MemoryGraph();
    const transport = Object.assign(graph.node("/bt_bridge"), { describe: describeType });
    const node = startNode("<Say/>", { graph, transport, leaves: [leaf] });
    expect([ending(node), node.published("/word")]).toEqual([outcome, sent]);
  });

  it("keeps a latched message for a subscriber that comes later", () => {
    const node = start(definePublishLeaf({ ...publish, latched: true, toMessage: () => ({ w: "a" }) }));
    ending(node);
    const heard = [];
    const late = node.graph.node("/late");
    late.open([{ kind: "subscription", name: "/word", type: "any", qos: "latched", delivery: "every" }]);
    late.listen((event) => heard.push(event.message));
    node.graph.advance(10);
    expect(heard).toEqual([{ w: "a" }]);
  });
});

describe("a definition from plain JavaScript", () => {
  it.each([
    [defineActionLeaf, { ...action, toGoal: undefined }, '"toGoal" is missing'],
    [defineActionLeaf, { ...action, action: "lab/action/Turn" }, '"action" must be { type'],
    [defineActionLeaf, { ...action, toGoal: async () => ({}) }, '"toGoal" is async'],
    [defineServiceLeaf, { ...service, timeout: 3 }, 'did you mean "timeoutS"'],
    [defineTopicLeaf, { ...topic, maxAgeS: undefined }, '"maxAgeS" is missing'],
    [defineTopicLeaf, { ...topic, succeed_if: () => true }, 'did you mean "succeedIf"'],
    [defineTopicLeaf, { ...topic, condition: () => false }, /"condition" is not a setting: choose from .*succeedIf/],
    [defineLeaf, { id: "A", create() {}, onHalt() {} }, '"onHalt" is not a setting'],
    [definePublishLeaf, { ...publish, inputs: { n: "number" } }, 'the port "n" must be a zod 4 schema'],
    [definePublishLeaf, { ...publish, inputs: { name: z.string() } }, 'cannot be named "name"'],
    [defineLeaf, undefined, '"id" is missing'],
    [defineLeaf, { id: "A", kind: "topic", create() {} }, '"kind" must be'],
  ])("is refused, case %#", (define, spec, said) => {
    expect(() => define(spec)).toThrow(said);
  });

  it.each([
    ["goal", defineActionLeaf({ ...action, toGoal() {} })],
    ["request", defineServiceLeaf({ ...service, toRequest() {} })],
    ["message", definePublishLeaf({ ...publish, toMessage() {} })],
    ["outputs", defineLeaf({ id: "Write", create: (leaf) => () => leaf.write(5) ?? "SUCCESS" })],
  ])("ends the run, and sends nothing, if it gives no object as its %s", (part, leaf) => {
    const node = start(leaf);
    const server = serve(node.graph, "/turn");
    expect([ending(node), server.seen, node.published("/word")]).toEqual(["EXCEPTION", [], []]);
    expect(node.runtime.status.reason.message).toContain(`its ${part} must be an object`);
  });

  it("has the line of its exception named", () => {
    const create = runInThisContext("() =>\n() => JSON.parse('{')", { filename: "/robot/plugin.mjs" });
    const node = start(defineLeaf({ id: "Broken", create }));
    expect(ending(node)).toBe("EXCEPTION");
    expect(node.runtime.status.reason.message).toMatch(/JSON.* \(plugin\.mjs:2\)$/);
  });

  it("is refused at load if what it runs is async", () => {
    expect(() => start(defineLeaf({ id: "Slow", create: () => async () => "SUCCESS" }))).toThrow("never awaits");
  });
});
