// What a recording and a browser cost the node's process. Needs ROS and Chromium.
// The nodes run at the same time, so that whatever else the machine does falls on all alike.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { launchChromium } from "../monitor/chromium.js";
import { Child } from "../ros/support/child.js";
import { document } from "../runtime/harness.js";
import { processUsage, rounded } from "./measure.js";

const WARM_UP_S = 30;
const SAMPLES = 4;
const SAMPLE_S = 45;
const MONITOR_PORT = 18667;

/** 40 nodes. All but three start and finish on every tick, and a value changes each time. */
const TREE = `<ReactiveSequence>
  <Script code="count += 1"/>
  ${'<Fallback><ScriptCondition code="count == 0"/><AlwaysSuccess/></Fallback>'.repeat(12)}
  <Repeat num_cycles="-1"><Sleep msec="1000"/></Repeat>
</ReactiveSequence>`;

export async function run() {
  const browser = await launchChromium();
  const folder = mkdtempSync(`${tmpdir()}/bt-bridge-`);
  writeFileSync(`${folder}/tree.xml`, document(TREE));
  const nodes = Object.entries({
    plain: [],
    recording: [`record:=${folder}/a.mcap`],
    "recording and a browser": [`record:=${folder}/b.mcap`, `monitor_port:=${MONITOR_PORT}`],
  }).map(([name, own], index) => {
    const parameters = ["tick_rate_hz:=100", "blackboard.count:=0", ...own].flatMap((parameter) => ["-p", parameter]);
    const args = ["run", `${folder}/tree.xml`, "--ros-args", "-r", `__ns:=/robot${index}`, ...parameters];
    return { name, child: new Child(process.execPath, ["dist/cli/main.js", ...args], process.env), samples: [] };
  });
  try {
    for (const { child } of nodes) {
      while (!child.stderr.includes("Run 1 started")) {
        if (child.process.exitCode !== null) throw new Error(child.stderr);
        await sleep(100);
      }
    }
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${MONITOR_PORT}/`);
    const ticks = async () => Number(/tick (\d+)/.exec(await page.innerText("#moment"))[1]);
    await sleep(WARM_UP_S * 1000);

    const [firstTick, startMs] = [await ticks(), performance.now()];
    for (let sample = 0; sample <= SAMPLES; sample++) {
      if (sample > 0) await sleep(SAMPLE_S * 1000);
      for (const { child, samples } of nodes) samples.push(processUsage(child.process.pid));
    }
    const seconds = (performance.now() - startMs) / 1000;
    console.log(`The page saw ${rounded(((await ticks()) - firstTick) / seconds, 1)} ticks a second.`);
    const cpu = ({ samples }) => (100 * (samples.at(-1).cpuS - samples[0].cpuS)) / seconds;
    return nodes.map((node) => ({
      node: node.name,
      "CPU %": rounded(cpu(node), 1),
      "points more": rounded(cpu(node) - cpu(nodes[0]), 1),
      [`RSS MB, every ${SAMPLE_S} s`]: node.samples.map(({ rssMb }) => rssMb).join(" "),
    }));
  } finally {
    await Promise.all([browser.close(), ...nodes.map(({ child }) => child.end())]);
    rmSync(folder, { recursive: true });
  }
}
