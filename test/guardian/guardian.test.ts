import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { defineLeaf } from "../../src/nodes/define-leaf.js";
import { followPace } from "../runtime/follow-pace.js";
import { serve } from "../runtime/harness.js";
import { startGuardedNode } from "./guarded-node.js";

function driving(xml = "<Fallback><Drive/><Drive/></Fallback>") {
  const graph = new MemoryGraph();
  const server = serve(graph, "/drive", { durationMs: 600_000 });
  const events = [];
  const transport = graph.node("/bt_bridge");
  followPace(graph, transport);
  const node = startGuardedNode(xml, { graph, transport, onEvent: (event) => events.push(event) });
  graph.advance(1000);
  const diagnostics = () => events.filter(({ kind }) => kind === "publish").map(({ message }) => message.status[0]);
  return { graph, server, node, diagnostics };
}

function freeze({ graph, node }, ms) {
  node.setFrozen(true);
  graph.advance(ms);
  node.setFrozen(false);
  graph.advance(100);
}

describe("a guardian", () => {
  it("lets a node be stuck for just under its timeout, whenever that begins", () => {
    const world = driving();
    for (let restMs = 0; restMs < 1000; restMs += 45) {
      world.graph.advance(restMs);
      freeze(world, 2940);
    }
    expect([world.node.runtime.status.state, world.server.live.length, world.node.said]).toEqual(["running", 1, []]);
  });

  it("shows a stall on /diagnostics until the node is back, whose run is then over", () => {
    const world = driving();
    freeze(world, 5000);
    expect(world.node.runtime.status).toMatchObject({ state: "stopped", reason: { code: "STALLED" }, failures: [] });
    expect(world.node.commands("sendGoal")).toHaveLength(1);
    expect(world.diagnostics()[0]).toMatchObject({
      level: 2,
      message: expect.stringMatching(/stuck for 3 s. Cancelling the goal of .*Drive.* on \/drive/),
    });
    expect(world.diagnostics().at(-1)).toMatchObject({ name: "bt_bridge: guardian", level: 0 });
  });

  it("leaves a stall alone if no goal is open", () => {
    const world = driving('<Sleep msec="600000"/>');
    freeze(world, 20_000);
    expect([world.node.runtime.status.state, world.node.said]).toEqual(["running", []]);
  });

  it("goes at once, and says nothing, when a node with no goal dies or is dismissed", () => {
    for (const end of [(node) => node.kill(), (node) => node.link.dismiss()]) {
      const { graph, node } = driving('<Sleep msec="600000"/>');
      end(node);
      graph.advance(100);
      expect([node.guardians.map(({ state }) => state), node.said]).toEqual([["done"], []]);
    }
  });

  it("is replaced when it stops answering an idle node", () => {
    const { graph, node } = driving('<Sleep msec="600000"/>');
    node.guardians[0].setFrozen(true);
    graph.advance(7000);
    expect(node.guardians.map(({ state }) => state)).toEqual(["killed", "running"]);
  });

  it("is killed and replaced when it stops answering, and the next one knows the goal", () => {
    const { graph, node, server } = driving();
    node.guardians[0].setFrozen(true);
    graph.advance(7000);
    expect(node.guardians.map(({ state }) => state)).toEqual(["killed", "running"]);
    node.kill();
    graph.advance(1000);
    expect(server.live).toEqual([]);
  });

  it("that cannot start is tried less and less often", () => {
    const { graph, node } = driving();
    for (let turn = 0; turn < 600; turn++) {
      node.guardians.at(-1).kill();
      graph.advance(100);
    }
    expect(node.guardians).toHaveLength(9);
  });
});

it("a goal that is asked for in the step that stalled never leaves", () => {
  const graph = new MemoryGraph();
  serve(graph, "/drive", { durationMs: 600_000 });
  const work = serve(graph, "/work");
  const transport = graph.node("/bt_bridge");
  const now = transport.now.bind(transport);
  let blockedMs = 0;
  transport.now = () => ({ ...now(), steadyMs: graph.nowMs + blockedMs });
  const sent = [];
  const send = transport.send.bind(transport);
  transport.send = (command) => {
    if (command.kind === "sendGoal") sent.push(command.server);
    send(command);
  };
  const Block = defineLeaf({
    id: "Block",
    create: () => () => {
      blockedMs += 4000;
      return "SUCCESS";
    },
  });
  const xml = '<Parallel><Drive/><Sequence><Sleep msec="500"/><Block/><Work/></Sequence></Parallel>';
  const node = startGuardedNode(xml, { graph, transport, leaves: [Block] });
  node.untilState("stopped");
  expect([sent, work.live, node.runtime.link.ledger.openGoals]).toEqual([["/drive"], [], []]);
});
