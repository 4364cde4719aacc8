import { deepStrictEqual, ok } from "node:assert";
import { cpus, loadavg } from "node:os";
import { pathToFileURL } from "node:url";
import { getHeapStatistics, setFlagsFromString } from "node:v8";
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

type Times = Readonly<Record<string, number | null>>;

interface PeerAnswer {
  readonly ticks: readonly { check: object; cppNs: number; pyTreesNs: number | null }[];
  readonly sizes: readonly { tickNs: number; loadNs: number }[];
}

const ROUNDS = 5;
const BATCHES = 5;
const BATCH_NS = 50e6;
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
      "times faster": rounded(of("cppNs") / of("ns")),
      "with an observer": rounded(of("cppNs") / of("observedNs")),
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
      "load ratio": rounded(of("loadNs") / of("cppLoadNs")),
      bytes: Math.round(bytesPerNode(size)),
    };
    return [`each of ${size.toLocaleString("en")} nodes`, row];
  });
  console.table(Object.fromEntries(sizeRows));
  console.log(`Allocated by a quiet tick: ${Math.round(bytesPerQuietTick())} bytes`);
}

/** `check` is the peer's result and blackboard after 1,000 ticks. Ours must be the same, or the work was not. */
function timeTicks(xml: string, check: object): Times {
  const tree = load(xml, startValues);
  const status = Array.from({ length: 1000 }, () => tree.tick()).at(-1);
  deepStrictEqual({ status, ...Object.fromEntries([..."abcr"].map((key) => [key, tree.blackboard.get(key)])) }, check);
  collectGarbage();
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
  collectGarbage();
  return { loadNs, tickNs: nanosecondsPerCall(() => tree.tick()) };
}

function bytesPerNode(size: number): number {
  const xml = instantTree(size);
  const before = collectGarbage();
  const trees = Array.from({ length: 100_000 / size }, () => load(xml));
  const grown = collectGarbage() - before;
  ok(trees.every(({ nodes }) => nodes.length === size));
  return grown / 100_000;
}

/** Few enough ticks that the young generation cannot fill and hide what they allocate. */
function bytesPerQuietTick(): number {
  const tree = load(quietTree, startValues);
  nanosecondsPerCall(() => tree.tick());
  const windows = Array.from({ length: BATCHES }, () => {
    const before = collectGarbage();
    for (let tick = 0; tick < 50_000; tick++) tree.tick();
    return (getHeapStatistics().used_heap_size - before) / 50_000;
  });
  return median(windows);
}

/** Gives the bytes left on the heap. */
function collectGarbage(): number {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc()");
  return getHeapStatistics().used_heap_size;
}

function medianOf(rounds: readonly (Times | undefined)[]): (field: string) => number {
  return (field) => median(rounds.map((times) => times?.[field] ?? Number.NaN));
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
