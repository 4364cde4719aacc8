// What state_file adds to a tick, and how often it writes, on the wall clock and a real disk.
import { ok } from "node:assert";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { StateFile } from "../../src/app/state-file.js";
import { defineLeaf } from "../../src/nodes/define-leaf.js";
import { serve, startNode } from "../runtime/harness.js";
import { cpuMs, percentile, rounded } from "./measure.js";

const SECONDS = 30;
const PERIOD_MS = 20;
const GUARDS = '<ScriptCondition code="len(path.poses) > 0"/>'.repeat(20);
const TREES = {
  "nothing changes": `<ReactiveSequence>${GUARDS}<Work/></ReactiveSequence>`,
  "a new path every second": `<ReactiveSequence>${GUARDS}<Parallel><Work/>
    <KeepRunningUntilFailure><Delay delay_msec="1000"><Plan path="{path}"/></Delay></KeepRunningUntilFailure>
  </Parallel></ReactiveSequence>`,
};

function makePath() {
  const header = { stamp: { sec: 1_700_000_000, nanosec: 123_456_789 }, frame_id: "map" };
  const poses = Array.from({ length: 2000 }, () => ({
    header,
    pose: {
      position: { x: Math.random(), y: Math.random(), z: 0 },
      orientation: { x: 0, y: 0, z: Math.random(), w: Math.random() },
    },
  }));
  return { header, poses };
}

async function measure(xml: string, file: string) {
  const paths = Array.from({ length: SECONDS + 2 }, makePath);
  const Plan = defineLeaf({
    id: "Plan",
    outputs: { path: z.unknown() },
    create: (leaf) => () => {
      leaf.write({ path: paths.pop() });
      return "SUCCESS";
    },
  });
  const graph = new MemoryGraph();
  serve(graph, "/work", { durationMs: Infinity });
  const store = file ? await StateFile.open(file, (_, message) => ok(false, message)) : undefined;
  let writes = 0;
  const observers = [({ kind, input }) => (writes += Number(kind === "input" && input.kind === "stateSaved"))];
  const parameters = { state_file: file, blackboard: [["path", paths.pop()]] };
  const { runtime } = startNode(xml, { graph, store, observers, parameters, leaves: [Plan] });
  const step = runtime.step.bind(runtime);
  let tickMs: number[] = [];
  runtime.step = (input) => {
    const startMs = performance.now();
    step(input);
    if (input.kind === "tick") tickMs.push(performance.now() - startMs);
  };
  async function runFor(seconds: number) {
    const startMs = performance.now();
    for (let tick = 1; tick <= (seconds * 1000) / PERIOD_MS; tick++) {
      graph.advance(PERIOD_MS);
      await sleep(Math.max(0, startMs + tick * PERIOD_MS - performance.now()));
    }
  }
  await runFor(1.5);
  [tickMs, writes] = [[], 0];
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const startCpuMs = cpuMs();
  await runFor(SECONDS - 1);
  const cpuShare = (cpuMs() - startCpuMs) / (SECONDS - 1) / 1000;
  delay.disable();
  await store?.close();
  ok(runtime.status.state === "running");
  return {
    "tick p50 ms": rounded(percentile(tickMs, 0.5)),
    "tick p99 ms": rounded(percentile(tickMs, 0.99)),
    "1 ms timer p99 ms": rounded(delay.percentile(99) / 1e6),
    "% of a core": rounded(cpuShare * 100, 1),
    "writes a second": rounded(writes / (SECONDS - 1)),
    "file kB": file ? Math.round(statSync(file).size / 1000) : 0,
  };
}

export async function run() {
  const folder = mkdtempSync(`${tmpdir()}/bt-bridge-`);
  const rows = {};
  try {
    for (const [index, [name, xml]] of Object.entries(TREES).entries()) {
      rows[`${name}, no file`] = await measure(xml, "");
      rows[`${name}, state_file`] = await measure(xml, `${folder}/${index}.json`);
    }
    return rows;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
