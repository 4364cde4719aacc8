// How large an hour of recording is, and how fast it replays. monitor.ts measures what it costs the node.
import { ok } from "node:assert";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { nodeParametersSchema } from "../../src/app/node-parameters.js";
import { startRecording } from "../../src/app/start-recording.js";
import { startRuntime } from "../../src/app/start-runtime.js";
import { document } from "../runtime/harness.js";
import { heapMb, rounded } from "./measure.js";

const MAIN = "dist/cli/main.js";
/** 40 nodes, of which 37 change their status twice on every tick: about the most that such a tree can record. */
const TREE = document(`<ReactiveSequence>
  <Script code="count += 1"/>
  ${Array.from({ length: 36 }, (_, index) => `<ScriptCondition name="check_${index}" code="count > 0"/>`).join("")}
  <Retry num_attempts="3"><Sleep msec="36000000"/></Retry>
</ReactiveSequence>`);
const PRINT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

/** Records on virtual time, then times the whole `replay` command. */
async function replayRow(folder: string, minutes: number) {
  const graph = new MemoryGraph();
  const record = `${folder}/${minutes}`;
  const values = { tree: `${folder}/tree.xml`, tick_rate_hz: 100, blackboard: [["count", 0]], record };
  const parameters = nodeParametersSchema.parse(values);
  const start = { transport: graph.node("/bt_bridge"), parameters, settleMs: 0, observers: [] };
  const recording = await startRecording(start, (level, message) => ok(level === "info", message));
  const runtime = await startRuntime(recording.options);
  for (let second = 0; second < minutes * 60; second++) {
    graph.advance(1000);
    await sleep(0);
  }
  const heap = heapMb();
  runtime.step({ kind: "shutdown", cause: "the end.", exitCode: 0 });
  await recording.close();

  const replay = spawnSync(process.execPath, ["--import", PRINT_USAGE, MAIN, "replay", record, "--json"]);
  const { ok: isSame, seconds } = JSON.parse(String(replay.stdout));
  ok(isSame, String(replay.stdout));
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(String(replay.stderr));
  const cpuS = (userCPUTime + systemCPUTime) / 1e6;
  return {
    "file MB": rounded(readdirSync(record).reduce((sum, name) => sum + statSync(`${record}/${name}`).size, 0) / 1e6, 1),
    "recorder's heap MB": heap,
    "replay CPU s": rounded(cpuS, 1),
    "times real time": Math.round(seconds / cpuS),
    "replay peak RSS MB": Math.round(maxRSS / 1024),
  };
}

export async function run() {
  execFileSync("node_modules/.bin/tsc", ["--noCheck"]);
  const folder = mkdtempSync(`${tmpdir()}/bt-bridge-`);
  try {
    writeFileSync(`${folder}/tree.xml`, TREE);
    return { "10 minutes": await replayRow(folder, 10), "60 minutes": await replayRow(folder, 60) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
