// What recording costs the node on real ROS, and how fast an hour of it replays.
import { ok } from "node:assert";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { nodeParametersSchema } from "../../src/cli/node-parameters.js";
import { startRecording } from "../../src/cli/start-recording.js";
import { startRuntime } from "../../src/cli/start-runtime.js";
import { Child } from "../ros/support/child.js";
import { document } from "../runtime/harness.js";
import { heapMb, processUsage, rounded } from "./measure.js";

const MAIN = "dist/cli/main.js";
const WARM_UP_S = 15;
const MEASURED_S = 30;
const MONITOR_PORT = 18080;
/** 40 nodes, of which 37 change their status twice on every tick: about the most that such a tree can record. */
const TREE = document(`<ReactiveSequence>
  <Script code="count += 1"/>
  ${Array.from({ length: 36 }, (_, index) => `<ScriptCondition name="check_${index}" code="count > 0"/>`).join("")}
  <Retry num_attempts="3"><Sleep msec="36000000"/></Retry>
</ReactiveSequence>`);
const PRINT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

/** The nodes run side by side, so that a busy spell on the machine falls on all of them. */
async function costRows(folder: string) {
  const sides = {
    plain: [],
    recording: [`record:=${folder}/live`],
    "recording and one viewer": [`record:=${folder}/live`, `monitor_port:=${MONITOR_PORT}`],
  };
  const nodes = Object.values(sides).map((own, index) => {
    const parameters = ["tick_rate_hz:=100", "blackboard.count:=0", ...own].flatMap((each) => ["-p", each]);
    const args = [MAIN, "run", `${folder}/tree.xml`, "--ros-args", "-r", `__ns:=/robot${index}`, ...parameters];
    return new Child(process.execPath, args, process.env);
  });
  try {
    for (const node of nodes) {
      while (!node.stderr.includes("Run 1 started")) {
        ok(node.process.exitCode === null, node.stderr);
        await sleep(100);
      }
    }
    // It takes the event stream as a browser does, and draws nothing.
    get(`http://127.0.0.1:${MONITOR_PORT}/events`, (stream) => stream.on("error", () => {}).resume());
    await sleep(WARM_UP_S * 1000);
    const before = nodes.map((node) => processUsage(node.process.pid));
    await sleep(MEASURED_S * 1000);
    const rows = nodes.map((node, index) => {
      const { cpuS, rssMb } = processUsage(node.process.pid);
      return { "CPU %": rounded(((cpuS - before[index].cpuS) / MEASURED_S) * 100, 1), "RSS MB": rssMb };
    });
    return Object.fromEntries(Object.keys(sides).map((side, index) => [side, rows[index]]));
  } finally {
    await Promise.all(nodes.map((node) => node.end()));
  }
}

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
    "file MB": Math.round(readdirSync(record).reduce((sum, name) => sum + statSync(`${record}/${name}`).size, 0) / 1e6),
    "recorder's heap MB": heap,
    "replay CPU s": rounded(cpuS, 1),
    "times real time": Math.round(seconds / cpuS),
    "replay peak RSS MB": Math.round(maxRSS / 1024),
  };
}

export async function run() {
  const folder = mkdtempSync(`${tmpdir()}/bt-bridge-`);
  try {
    writeFileSync(`${folder}/tree.xml`, TREE);
    console.table(await costRows(folder));
    return { "10 minutes": await replayRow(folder, 10), "60 minutes": await replayRow(folder, 60) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
