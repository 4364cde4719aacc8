import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { loadSpec } from "../../src/check/load-spec.js";
import { defineEventLeaf, defineLeaf, defineTopicLeaf, z } from "../../src/index.js";
import { document, startNode } from "../runtime/harness.js";
import { ending, publisher } from "./support.js";

const message = { type: "std_msgs/msg/String" };

function start(xml, spec = {}, graph = new MemoryGraph()) {
  const taken = [];
  const leaf = defineEventLeaf({
    id: "Next",
    message,
    topic: "orders",
    inputs: { only: z.string().optional() },
    succeedIf: ({ data }, { only = data }) => (data === "no" ? { code: "DENIED", message: "" } : data === only),
    onMessage: ({ data }) => taken.push(data) && {},
    ...spec,
  });
  const node = startNode(xml, { graph, leaves: [leaf] });
  const publish = publisher(graph, "/orders");
  graph.advance(200);
  const send = (...texts) => {
    for (const data of texts) publish({ data });
    graph.advance(100);
  };
  return { node, taken, send };
}

describe("an event leaf", () => {
  it("shares one queue among its uses, and says what a full one drops", () => {
    const { node, taken, send } = start('<Sequence><Sleep msec="1000"/><Next/><Next/><Next/></Sequence>', { queue: 2 });
    send("a", "b", "c");
    node.graph.advance(3000);
    expect([taken, node.logs("warn")]).toEqual([["a", "b"], [expect.stringMatching(/Next is full.*on \/orders/)]]);
  });

  it("leaves a message that it passes over to another that waits beside it", () => {
    const { node, taken, send } = start('<Parallel><Next only="a"/><Next only="b"/></Parallel>');
    send("x", "b");
    send("a");
    expect([ending(node), taken]).toEqual(["succeeded", ["b", "a"]]);
  });

  it("fails on a message for which its condition gives a reason", () => {
    const { node, send } = start("<Next/>");
    send("no");
    expect(ending(node)).toBe("DENIED");
  });

  it("takes no latched message from before the process for an event", () => {
    const graph = new MemoryGraph();
    publisher(graph, "/orders")({ data: "old" });
    graph.advance(100);
    expect(ending(start("<Next/>", { queue: 5, timeoutS: 1 }, graph).node)).toBe("TIMEOUT");
  });

  it("keeps its timeout when the wall clock steps back", () => {
    const { node } = start("<Next/>", { timeoutS: 3 });
    node.graph.clock.jumpTo(node.runtime.link.nowS - 70);
    expect(node.untilState("failed")).toBeLessThan(3000);
  });
});

it("an inbox gives each node every message once", () => {
  const heard = [];
  const Hear = defineLeaf({
    id: "Hear",
    kind: "condition",
    create(leaf) {
      const inbox = leaf.inbox(message.type, "orders");
      return () => heard.push(...inbox.take().map(({ data }) => data)) * 0 || "SUCCESS";
    },
  });
  const node = startNode('<ReactiveSequence><Hear/><Hear/><Sleep msec="1000"/></ReactiveSequence>', { leaves: [Hear] });
  const publish = publisher(node.graph, "/orders");
  node.graph.advance(200);
  publish({ data: "a" });
  publish({ data: "b" });
  ending(node);
  expect(heard.sort()).toEqual(["a", "a", "b", "b"]);
});

it.each([
  ["std_msgs/msg/Empty", "<Await/>", {}, ["wait-as-event"]],
  ["std_msgs/msg/String", '<Repeat num_cycles="-1"><Await/></Repeat>', {}, ["wait-as-event"]],
  ["std_msgs/msg/String", "<Await/>", {}, []],
  ["std_msgs/msg/Bool", '<Repeat num_cycles="-1"><Await/></Repeat>', { succeedIf: () => true }, []],
  ["sensor_msgs/msg/Range", '<Repeat num_cycles="-1"><Await/></Repeat>', {}, []],
  ["sensor_msgs/msg/Range", "<Await/>", { warning: "Take care." }, ["node-warning"]],
])("check on a wait for %s in %s, case %#", (type, xml, spec, codes) => {
  const models = [defineTopicLeaf({ id: "Await", message: { type }, topic: "t", maxAgeS: 5, wait: true, ...spec })];
  expect(loadSpec(document(xml), { models }).diagnostics.map(({ code }) => code)).toEqual(codes);
});
