import { deepStrictEqual, ok } from "node:assert";
import { cpus, loadavg } from "node:os";
import { pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { loadSpec } from "../../src/check/load-spec.js";
import { Blackboard } from "../../src/engine/blackboard.js";
import { buildTree } from "../../src/engine/build-tree.js";
import { Clock } from "../../src/engine/clock.js";
import type { Tree } from "../../src/engine/tree.js";
import { parseCases } from "../../src/testing/cases.js";
import { runCase } from "../../src/testing/run-case.js";
import { askPeer } from "./engine-peers.js";
import { randomCases } from "./engine-random-trees.js";
import { instantTree, quietTree, reactiveTree, scriptTree, startValues } from "./engine-trees.js";

interface PeerTimes {
  readonly ticks: readonly { check: object; cppNs: number; pyTreesNs: number | null }[];
  readonly loadNs: number;
}

const ROUNDS = 3;
const BATCHES = 5;
const BATCH_NS = 50e6;
const TICKED = {
  "quiet, 11 nodes": quietTree,
  "instant, 1,000 nodes": instantTree(1000),
  "reactive, 101 nodes": reactiveTree,
  "scripts, 51 nodes": scriptTree,
};

/** Times the engine beside BehaviorTree.CPP and py_trees, and prints the ratios. */
export async function run(): Promise<void> {
  // The JIT must have met every kind of node, as it has on a robot, or it would specialise on each tree.
  parseCases(JSON.stringify(randomCases(1, 1000)), "warm-up").forEach(runCase);
  console.log(`Engine: CPU time on ${cpus()[0]?.model}, Node ${process.version}`);
  compareWithPeers();
  showScaling();
  console.log(`Load average: ${loadavg()[0]?.toFixed(1)}`);
}

function compareWithPeers(): void {
  const ticked = Object.values(TICKED);
  const loaded = instantTree(10_000);
  const rounds = Array.from({ length: ROUNDS }, () => {
    const peer = askPeer<PeerTimes>("engine_timing.py", { ticked, loaded, values: startValues });
    const ticks = ticked.map((xml, index) => ({ ...peer.ticks[index], ...timeTicks(xml, peer.ticks[index]?.check) }));
    const loadNs = nanosecondsPerCall(() => load(loaded));
    return { ticks, loadNs, cppLoadNs: peer.loadNs };
  });

  const rows = Object.keys(TICKED).map((name, index) => {
    const of = (field: "ns" | "observedNs" | "cppNs" | "pyTreesNs") =>
      median(rounds.map(({ ticks }) => ticks[index]?.[field] ?? Number.NaN));
    const row = {
      "ns a tick": Math.round(of("ns")),
      "BT.CPP ns": Math.round(of("cppNs")),
      "times faster": rounded(of("cppNs") / of("ns")),
      "with an observer": rounded(of("cppNs") / of("observedNs")),
      ...(of("pyTreesNs") > 0 && { "than py_trees": Math.round(of("pyTreesNs") / of("ns")) }),
    };
    return [name, row];
  });
  console.table(Object.fromEntries(rows));

  const ms = median(rounds.map(({ loadNs }) => loadNs)) / 1e6;
  const cppMs = median(rounds.map(({ cppLoadNs }) => cppLoadNs)) / 1e6;
  console.log(`Loading 10,000 nodes: ${rounded(ms)} ms, ${rounded(ms / cppMs)} times BT.CPP's ${rounded(cppMs)} ms`);
}

/** `check` is the peer's result and blackboard after 1,000 ticks. Ours must be the same, or the work was not. */
function timeTicks(xml: string, check: object | undefined): { ns: number; observedNs: number } {
  const tree = load(xml, startValues);
  const status = Array.from({ length: 1000 }, () => tree.tick()).at(-1);
  deepStrictEqual({ status, ...Object.fromEntries([..."abcr"].map((key) => [key, tree.blackboard.get(key)])) }, check);
  const ns = nanosecondsPerCall(() => tree.tick());
  let changes = 0;
  tree.observe(() => changes++);
  const observedNs = nanosecondsPerCall(() => tree.tick());
  ok(changes > 0);
  return { ns, observedNs };
}

function showScaling(): void {
  setFlagsFromString("--expose-gc");
  const collectGarbage: () => void = runInNewContext("gc");
  const heapBytes = (): number => {
    collectGarbage();
    return process.memoryUsage().heapUsed;
  };
  const rows = [1000, 10_000, 100_000].map((size) => {
    const xml = instantTree(size);
    const loadNs = nanosecondsPerCall(() => load(xml));
    const tree = load(xml);
    deepStrictEqual(tree.nodes.length, size);
    const tickNs = nanosecondsPerCall(() => tree.tick());
    const before = heapBytes();
    const copies = Array.from({ length: 100_000 / size }, () => load(xml));
    const bytes = (heapBytes() - before) / copies.length;
    const row = {
      "tick ns": rounded(tickNs / size),
      "load ns": Math.round(loadNs / size),
      bytes: Math.round(bytes / size),
    };
    return [`each of ${tree.nodes.length.toLocaleString("en")} nodes`, row];
  });
  console.table(Object.fromEntries(rows));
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
    const start = process.cpuUsage();
    for (let call = 0; call < calls; call++) work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) * 1000;
  };
  let calls = 1;
  while (batch(calls) < BATCH_NS) calls *= 2;
  return median(Array.from({ length: BATCHES }, () => batch(calls) / calls));
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

function rounded(value: number): number {
  return Math.round(value * 10) / 10;
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? "").href) await run();
