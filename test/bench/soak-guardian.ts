// Looks for a false alarm: ten minutes of driving with every core kept busy, and reloads of a large tree.
import { availableParallelism, loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { Rig } from "../ros/support/bare-rig.js";
import { Child } from "../ros/support/child.js";
import { rounded } from "./measure.js";

const MINUTES = 10;
const NODES = 10_000;

export async function run() {
  const rig = new Rig();
  const peer = rig.peer();
  await peer.nav2({ speed: 0 });
  const steps = Array.from({ length: NODES }, (_, index) => `<Script code="step := ${index}"/>`).join("\n");
  const drive = '<ForceSuccess><Timeout msec="5000"><NavigateDetour goal="5;0"/></Timeout></ForceSuccess>';
  const tree = `<Sequence><Repeat num_cycles="-1">${drive}</Repeat>${steps}</Sequence>`;
  const bridge = rig.bridge({ peer, tree, parameters: { record: `${rig.folder}/` } });
  await peer.sees("navigate_to_pose", "accepted");
  // As many as it takes beside what the machine is doing already.
  for (let core = Math.floor(loadavg()[0]); core < availableParallelism(); core++) {
    rig.own(new Child("sh", ["-c", "while :; do :; done"], process.env));
  }

  const rows = [];
  for (let minute = 1; minute <= MINUTES; minute++) {
    await sleep(60_000);
    const startMs = performance.now();
    const { success } = await bridge.trigger("reload");
    if (!success) throw new Error("the reload failed");
    rows.push({
      "load average": rounded(loadavg()[0], 1),
      "reload s": rounded((performance.now() - startMs) / 1000),
      goals: peer.story("navigate_to_pose").filter((what) => what === "accepted").length,
      "lines on the guardian": bridge.stderr.split("\n").filter((line) => /guardian/.test(line)).length,
    });
  }
  await rig.end();
  return rows;
}
