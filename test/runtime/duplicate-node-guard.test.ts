import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { serve, startNode } from "./harness.js";

/** Publishes the status of an older process of the same name, once a second. */
function publishStatuses(graph, fields) {
  const node = graph.node("/player");
  const topic = "/bt_bridge/status";
  node.open([{ kind: "publisher", name: topic, type: "std_msgs/msg/String", latched: true }]);
  const publish = () => {
    const status = { process: "0123456789abcdef", uptime: 500 + graph.nowMs / 1000, ...fields(graph.nowMs / 1000) };
    node.send({ kind: "publish", topic, message: { data: JSON.stringify(status) } });
    graph.after(1000, publish);
  };
  graph.after(1, publish);
}

function startBeside(fields, xml = "<Work/>") {
  const graph = new MemoryGraph({ rosStartSec: 1000 });
  const server = serve(graph, "/work");
  const node = startNode(xml, { graph });
  graph.advance(100);
  publishStatuses(graph, fields);
  return { graph, server, node };
}

const LATER = '<Sequence><Sleep msec="1000"/><Work/></Sequence>';

describe("statuses that a bag plays", () => {
  it.each([{}, { heard: [] }])("%j hold nothing up", (fields) => {
    const { graph, server, node } = startBeside((seconds) => ({ ...fields, stamp: 200 + seconds }), LATER);
    graph.advance(1100);
    expect(server.live).toHaveLength(1);
    graph.advance(20_000);
    expect([node.runtime.status.state, node.of("exit")]).toEqual(["running", []]);
  });

  it("on the bag's own clock hold goals back only while they could be a twin's", () => {
    const { graph, server, node } = startBeside((seconds) => ({ heard: [], stamp: 1000 + seconds }), LATER);
    graph.advance(9000);
    expect(server.seen).toEqual([]);
    graph.advance(4000);
    expect([server.live.length, node.of("exit")]).toEqual([1, []]);
  });
});

describe("a live twin makes the younger node exit", () => {
  it("though it is of the first release", () => {
    const { graph, node } = startBeside((seconds) => ({ stamp: 1000 + seconds }));
    graph.advance(3000);
    expect(node.of("exit")).toMatchObject([{ code: 2 }]);
  });

  it("though its clock is wrong", () => {
    const { graph, node } = startBeside(() => ({ stamp: 5, heard: [node.runtime.duplicates.signature.process] }));
    graph.advance(4000);
    expect(node.of("exit")).toMatchObject([{ code: 2 }]);
  });
});
