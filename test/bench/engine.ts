import { deepStrictEqual, ok, strictEqual } from "node:assert";
import { cpus, loadavg } from "node:os";
import { pathToFileURL } from "node:url";
import { loadSpec } from "../../src/check/load-spec.js";
import { Blackboard } from "../../src/engine/blackboard.js";
import { buildTree } from "../../src/engine/build-tree.js";
import { Clock } from "../../src/engine/clock.js";
import type { Tree } from "../../src/engine/tree.js";
import type { RuntimeEvent } from "../../src/runtime/events.js";
import { parseCases } from "../../src/testing/cases.js";
import { runCase } from "../../src/testing/run-case.js";
import { startNode } from "../runtime/harness.js";
import { askPeer } from "./engine-peers.js";
import { randomCases } from "./engine-random-trees.js";
import { instantTree, quietTree, reactiveTree, scriptTree, startValues } from "./engine-trees.js";
import { cpuMs, heapMb, percentile, rounded } from "./measure.js";

type Times = Readonly<Record<string, number | null>>;

interface PeerAnswer {
  readonly ticks: readonly { check: object; cppNs: number; pyTreesNs: number | null }[];
  readonly sizes: readonly { tickNs: number; loadNs: number }[];
}

const ROUNDS = 5;
const BATCHES = 5;
const BATCH_NS = 50e6;
const PERIOD_MS = 20;
const SIZES = [1000, 10_000, 100_000];
const TICKED = {
  "quiet, 11 nodes": quietTree,
  "instant, 1,000 nodes": instantTree(1000),
  "reactive, 101 nodes": reactiveTree,
  "scripts, 51 nodes": scriptTree,
};

/** Times the engine beside BehaviorTree.CPP and py_trees, and prints the ratios. */
export async function run(): Promise<void> {
  // The JIT must have met many kinds of node, as it has on a robot, or it would specialise on each tree.
  parseCases(JSON.stringify(randomCases(1, 1000)), "warm-up").forEach(runCase);
  const ticked = Object.values(TICKED);
  const sized = SIZES.map(instantTree);
  // The sides take turns, so that a busy spell on the machine falls on both.
  const rounds = Array.from({ length: ROUNDS }, () => {
    const peer = askPeer<PeerAnswer>("engine_timing.py", { ticked, sized, values: startValues });
    return {
      ticks: peer.ticks.map(({ check, ...times }, index) => ({ ...times, ...timeTicks(ticked[index] ?? "", check) })),
      sizes: peer.sizes.map((cpp, index) => ({
        cppTickNs: cpp.tickNs,
        cppLoadNs: cpp.loadNs,
        ...timeSize(sized[index] ?? ""),
      })),
    };
  });

  console.log(`Engine: CPU time on ${cpus()[0]?.model}, Node ${process.version}, load average ${loadavg()[0]}`);
  const tickRows = Object.keys(TICKED).map((name, index) => {
    const of = medianOf(rounds.map(({ ticks }) => ticks[index]));
    const row = {
      "ns a tick": Math.round(of("ns")),
      "BT.CPP ns": Math.round(of("cppNs")),
      "times faster": rounded(of("cppNs") / of("ns"), 1),
      "with an observer": rounded(of("cppNs") / of("observedNs"), 1),
      ...(of("pyTreesNs") > 0 && { "than py_trees": Math.round(of("pyTreesNs") / of("ns")) }),
    };
    return [name, row];
  });
  console.table(Object.fromEntries(tickRows));

  const sizeRows = SIZES.map((size, index) => {
    const of = medianOf(rounds.map(({ sizes }) => sizes[index]));
    const row = {
      "tick ns": Math.round(of("tickNs") / size),
      "BT.CPP tick ns": Math.round(of("cppTickNs") / size),
      "load ns": Math.round(of("loadNs") / size),
      "BT.CPP load ns": Math.round(of("cppLoadNs") / size),
      "load ratio": rounded(of("loadNs") / of("cppLoadNs"), 1),
      bytes: Math.round(bytesPerNode(size)),
    };
    return [`each of ${size.toLocaleString("en")} nodes`, row];
  });
  console.table(Object.fromEntries(sizeRows));
  console.log(`Allocated by a quiet tick: ${Math.round(bytesPerQuietTick())} bytes`);
  console.log("In the node, on the in-memory graph, with every change of state going to ~/events:");
  console.table(Object.fromEntries(Object.entries(TICKED).map(([name, xml]) => [name, timeInNode(xml)])));
}

/** A whole period of the node: the tick, its events as JSON, and the snapshots. No ROS, so no DDS. */
function timeInNode(xml: string): Times {
  const endless = xml.replace(/(?<=<BehaviorTree ID="Main">).*(?=<\/BehaviorTree>)/s, (body) => {
    return `<KeepRunningUntilFailure>${body}</KeepRunningUntilFailure>`;
  });
  let changes = 0;
  const count = (event: RuntimeEvent): void => {
    if (event.kind === "changes") changes = event.changes.length;
  };
  const node = startNode(endless, { parameters: { blackboard: Object.entries(startValues) }, observers: [count] });
  node.untilState("running");
  const ns = nanosecondsPerCall(() => node.graph.advance(PERIOD_MS));
  strictEqual(node.runtime.status.state, "running");
  return { "µs a period": rounded(ns / 1000, 1), "changes a tick": changes, "ns a change": Math.round(ns / changes) };
}

/** `check` is the peer's result and blackboard after 1,000 ticks. Ours must be the same, or the work was not. */
function timeTicks(xml: string, check: object): Times {
  const tree = load(xml, startValues);
  const status = Array.from({ length: 1000 }, () => tree.tick()).at(-1);
  deepStrictEqual({ status, ...Object.fromEntries([..."abcr"].map((key) => [key, tree.blackboard.get(key)])) }, check);
  heapMb();
  const ns = nanosecondsPerCall(() => tree.tick());
  let changes = 0;
  tree.observe(() => changes++);
  const observedNs = nanosecondsPerCall(() => tree.tick());
  ok(changes > 0);
  return { ns, observedNs };
}

function timeSize(xml: string): Times {
  const loadNs = nanosecondsPerCall(() => load(xml));
  const tree = load(xml);
  // Otherwise the garbage of the loads is collected, and charged, during the ticks.
  heapMb();
  return { loadNs, tickNs: nanosecondsPerCall(() => tree.tick()) };
}

function bytesPerNode(size: number): number {
  const xml = instantTree(size);
  const beforeMb = heapMb();
  const trees = Array.from({ length: 100_000 / size }, () => load(xml));
  const grown = (heapMb() - beforeMb) * 2 ** 20;
  ok(trees.every(({ nodes }) => nodes.length === size));
  return grown / 100_000;
}

/** Few enough ticks that the young generation cannot fill and hide what they allocate. */
function bytesPerQuietTick(): number {
  const tree = load(quietTree, startValues);
  nanosecondsPerCall(() => tree.tick());
  const windows = Array.from({ length: BATCHES }, () => {
    heapMb();
    const before = process.memoryUsage().heapUsed;
    for (let tick = 0; tick < 50_000; tick++) tree.tick();
    return (process.memoryUsage().heapUsed - before) / 50_000;
  });
  return percentile(windows, 0.5);
}

function medianOf(rounds: readonly (Times | undefined)[]): (field: string) => number {
  return (field) =>
    percentile(
      rounds.map((times) => times?.[field] ?? Number.NaN),
      0.5,
    );
}

function load(xml: string, values: Readonly<Record<string, unknown>> = {}): Tree {
  const { spec, diagnostics } = loadSpec(xml, { warnings: false });
  ok(spec, diagnostics[0]?.message);
  const blackboard = new Blackboard();
  for (const [key, value] of Object.entries(values)) blackboard.set(key, value);
  return buildTree(spec, { treeId: spec.mainTree, manifests: [], blackboard, clock: new Clock() });
}

/** In CPU time of the whole process, so the garbage collector's threads count and other programs do not. */
function nanosecondsPerCall(work: () => unknown): number {
  const batch = (calls: number): number => {
    const startMs = cpuMs();
    for (let call = 0; call < calls; call++) work();
    return (cpuMs() - startMs) * 1e6;
  };
  let calls = 1;
  while (batch(calls) < BATCH_NS) calls *= 2;
  return percentile(
    Array.from({ length: BATCHES }, () => batch(calls) / calls),
    0.5,
  );
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? "").href) await run();
