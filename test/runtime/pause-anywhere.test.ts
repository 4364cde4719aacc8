import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { builtinManifests } from "../../src/engine/builtins.js";
import { nav2Leaves } from "../../src/nav2/nodes/leaves.js";
import { defineLeaf } from "../../src/nodes/define-leaf.js";
import { parametersSchema } from "../../src/runtime/parameters.js";
import { MemoryDisk } from "../../src/testing/scenario/memory-disk.js";
import { ScriptedWorld } from "../../src/testing/scenario/scripted-world.js";
import { Witness } from "../../src/testing/scenario/witness.js";
import { serve, startNode } from "./harness.js";
import { PARENTS, randomTrees } from "./random-trees.js";

const RUNS = Number(process.env.PAUSE_RUNS ?? 60);
const LAST_TICK = 30;
const pose = { header: { frame_id: "map" }, pose: { position: { x: 1, y: 0, z: 0 }, orientation: { w: 1 } } };
const path = { header: pose.header, poses: [pose] };
const blackboard = Object.entries({ n: 0, place: 0, goal: pose, goals: [pose], path });

/** Holds a goal for a number of ticks, which no pause can change, and then gives the next of its results. */
const Job = defineLeaf({
  id: "Job",
  inputs: { ticks: z.int(), results: z.string() },
  outputs: { runs: z.int() },
  memory: { runs: 0, done: 0 },
  create(leaf) {
    const client = leaf.action("test_msgs/action/Fibonacci", "work");
    return function* () {
      const { ticks, results } = leaf.read();
      const { memory } = leaf;
      if (!leaf.isResumed) memory.done = 0;
      if (memory.done < ticks) client.send({});
      while (memory.done++ < ticks) yield;
      leaf.write({ runs: memory.runs % 3 });
      return results[memory.runs++ % results.length] === "S" ? "SUCCESS" : { code: "FAILED", message: "" };
    };
  },
});

/** One robot, whose node can be killed and started again. `ends` lists each end of a leaf. */
function robot(xml) {
  const graph = new MemoryGraph();
  const disk = new MemoryDisk();
  const work = serve(graph, "/work", { durationMs: Infinity });
  new ScriptedWorld(graph, parametersSchema.parse({ tree: "tree.xml" }), new Witness()).apply({
    robot: { x: 0, y: 0, yaw: 0 },
    topics: {
      odom: { message: { twist: { twist: { linear: { x: 0, y: 0 }, angular: { z: 0 } } } }, rate: 10, age: 0 },
    },
  });
  const ends = [];
  const observer = ({ kind, changes, tick }) => {
    for (const { node, previous, status } of kind === "changes" ? changes : []) {
      const isEnd = /Job(#\d)?$/.test(node) && (status === "SUCCESS" || status === "FAILURE");
      if (isEnd) ends.push({ tick, node, status, hasRun: previous === "RUNNING" });
    }
  };
  let transport;
  function boot() {
    transport?.kill();
    transport = graph.node("/bt_bridge");
    const parameters = { state_file: "state.json", blackboard };
    const options = { graph, transport, parameters, leaves: [...nav2Leaves, Job], observers: [observer] };
    const node = startNode(xml, { ...options, store: disk.storeFor(transport) });
    const { runs } = node.runtime;
    return { ...node, runs, runTo: (tick) => node.until(() => runs.ticks >= tick || !runs.isUnderWay) };
  }
  return { graph, ends, boot, live: () => work.seen.filter(({ status }) => !/canceled|succeeded/.test(status)) };
}

const outcomeOf = ({ runs }) => ({
  state: runs.state,
  reason: runs.status.reason,
  values: Object.fromEntries(Array.from(runs.entries(), ([key, { value, writes }]) => [key, [value, writes]])),
});

describe.each([4, 3] as const)("a random tree of version %i", (format) => {
  it("can hold every control node and decorator", () => {
    const all = [...builtinManifests(format).values(), ...(format === 4 ? nav2Leaves : [])];
    const parents = all.filter(({ kind }) => kind !== "action" && kind !== "condition");
    expect(Object.keys(PARENTS[format]).sort()).toEqual([...new Set(parents.map(({ id }) => id))].sort());
  });

  it("finishes the same leaves in the same order, whenever it is paused or its node is killed", {
    timeout: RUNS * 500,
  }, () => {
    let cutShort = 0;
    const moment = fc.record({ tick: fc.integer({ min: 1, max: 20 }), laterMs: fc.integer({ min: 0, max: 14 }) });
    const property = fc.property(randomTrees(format), moment, fc.boolean(), (xml, { tick, laterMs }, isKilled) => {
      const disturbed = robot(xml);
      let node = disturbed.boot();
      node.runTo(tick);
      node.graph.advance(laterMs + 0.5);
      fc.pre(node.runs.isUnderWay);
      cutShort += Math.sign(disturbed.live().length);
      if (isKilled) node = disturbed.boot();
      else node.call("pause");
      const pausedAt = node.runs.ticks;
      const kept = disturbed.ends.filter((end) => end.tick <= pausedAt).length;
      // Only a leaf that answers at once, in ticks that left the tree where it was, is asked again after a crash.
      expect(disturbed.ends.splice(kept).filter(({ hasRun }) => hasRun || !isKilled)).toEqual([]);
      // A new process must first find the goals of the old one.
      if (isKilled) node.graph.advance(50);
      node.untilState("paused");
      expect(disturbed.live()).toEqual([]);
      node.graph.advance(300);
      expect([disturbed.live(), disturbed.ends.length]).toEqual([[], kept]);
      node.call("resume");
      node.runTo(LAST_TICK);

      const calm = robot(xml);
      const twin = calm.boot();
      twin.runTo(pausedAt);
      // No time passes before the first tick after a pause.
      twin.runtime.step({ kind: "tick" });
      twin.runTo(LAST_TICK);
      expect(disturbed.ends).toEqual(calm.ends);
      expect(outcomeOf(node)).toEqual(outcomeOf(twin));
    });
    fc.assert(property, { seed: 14, numRuns: RUNS });
    expect(cutShort).toBeGreaterThan(RUNS / 3);
  });
});
