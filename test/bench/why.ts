// What the model of a run costs, beside reading the same events and doing nothing with them.
import { ok } from "node:assert";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { setImmediate } from "node:timers/promises";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { nodeParametersSchema } from "../../src/app/node-parameters.js";
import { startRecording } from "../../src/app/start-recording.js";
import { startRuntime } from "../../src/app/start-runtime.js";
import { readStats } from "../../src/explain/fallback-stats.js";
import { chooseRun, listRuns } from "../../src/explain/list-runs.js";
import { readStory } from "../../src/explain/run-story.js";
import { findRecordings } from "../../src/record/find-recordings.js";
import { readHistory } from "../../src/record/read-history.js";
import { document } from "../runtime/harness.js";
import { cpuMs, rounded } from "./measure.js";

const SECONDS = 3600;
/** Ten guards are asked on every tick, and one of them fails, while two steps take turns. */
const TREE = document(`<ReactiveSequence>
  <Script code="count += 1"/>
  ${'<ScriptCondition code="count > 0"/>'.repeat(8)}
  <Fallback><ScriptCondition code="count == 0"/><ScriptCondition code="count > 0"/></Fallback>
  <KeepRunningUntilFailure><Sequence><Sleep msec="700"/><Sleep msec="300"/></Sequence></KeepRunningUntilFailure>
</ReactiveSequence>`);

async function recordAnHour(folder: string) {
  const graph = new MemoryGraph();
  writeFileSync(`${folder}/tree.xml`, TREE);
  const parameters = nodeParametersSchema.parse({
    tree: `${folder}/tree.xml`,
    blackboard: [["count", 0]],
    record: folder,
  });
  const start = { transport: graph.node("/bt_bridge"), parameters, settleMs: 0, observers: [] };
  const { options, close } = await startRecording(start, (level, message) => ok(level === "info", message));
  const { runs } = await startRuntime(options);
  for (let second = 0; second < SECONDS; second++) await setImmediate(graph.advance(1000));
  await close();
  return runs.ticks;
}

export async function run() {
  const folder = mkdtempSync(`${tmpdir()}/bt-bridge-`);
  try {
    const ticks = await recordAnHour(folder);
    const recordings = await findRecordings([folder]);
    const jobs = {
      "reading alone": async () => {
        for await (const _ of readHistory(recordings[0]));
      },
      "why --list": () => listRuns(recordings[0]),
      why: async () => readStory(await chooseRun(recordings, {}), []),
      stats: () => readStats(recordings),
    };
    const rows = {};
    for (const [name, job] of Object.entries(jobs)) {
      const startMs = cpuMs();
      await job();
      const ms = cpuMs() - startMs;
      rows[name] = { ticks, "CPU s": rounded(ms / 1000), "us a tick": rounded((1000 * ms) / ticks, 1) };
    }
    return rows;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
