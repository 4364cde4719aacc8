// What one run of a search costs, beside the same run with every tick made, and the whole search of deliver.xml.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { shippedFile } from "../../src/app/files.js";
import { openScenarioFile } from "../../src/app/scenario-file.js";
import { cpuMs, processUsage, rounded } from "./measure.js";

function cpuPerRunMs(play: () => unknown, runs: number) {
  for (let run = 0; run < runs; run++) play();
  const startMs = cpuMs();
  for (let run = 0; run < runs; run++) play();
  return rounded((cpuMs() - startMs) / runs);
}

/** Samples the workers' memory twice a second. */
async function searchDeliver() {
  const startMs = performance.now();
  const command = spawn(process.execPath, ["dist/cli/main.js", "verify", shippedFile("verify/deliver.yaml"), "--json"]);
  const samplesMb: number[] = [];
  const timer = setInterval(() => {
    const [worker] = readFileSync(`/proc/${command.pid}/task/${command.pid}/children`, "utf8").split(" ");
    if (worker) samplesMb.push(processUsage(Number(worker)).rssMb);
  }, 500);
  const [line] = await once(command.stdout, "data");
  clearInterval(timer);
  const { result, runs } = JSON.parse(line);
  const third = Math.ceil(samplesMb.length / 3);
  const peaks = [0, 1, 2].map((index) => Math.max(...samplesMb.slice(index * third, (index + 1) * third)));
  return `${result}: ${runs} runs in ${rounded((performance.now() - startMs) / 1000, 1)} s. A worker's peak in each third: ${peaks.join(", ")} MB.`;
}

export async function run() {
  const { scenarios, play } = await openScenarioFile(shippedFile("tests/patrol.yaml"));
  const [mission] = scenarios;
  console.table([
    { "a one-minute patrol": "in verify", "CPU ms a run": cpuPerRunMs(() => play(mission, true), 1000) },
    { "a one-minute patrol": "in test, with every tick", "CPU ms a run": cpuPerRunMs(() => play(mission), 50) },
  ]);
  console.log(`deliver.xml to two faults ${await searchDeliver()}`);
}
