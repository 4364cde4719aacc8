// An hour of virtual time in which the navigator replans once a second, among scripted servers in this process.
import { startNavigator } from "../nav2/navigator/support.js";
import { cpuMs, heapMb, percentile, rounded } from "./measure.js";

const POSES = 2000;
const PERIOD_S = 600;
const PERIODS = 6;

export async function run() {
  const steps = { wallMs: [] as number[], longestOnCpuMs: 0 };

  /** Times every step of the runtime: ticks, and also the results that carry the paths. */
  function timed(transport) {
    const start = transport.start.bind(transport);
    transport.start = (periodMs, deliver) =>
      start(periodMs, (event) => {
        const [cpuBeforeMs, beforeMs] = [cpuMs(), performance.now()];
        deliver(event);
        const wallMs = performance.now() - beforeMs;
        steps.wallMs.push(wallMs);
        // Wall time counts other processes' turns, and CPU time counts this one's other threads.
        steps.longestOnCpuMs = Math.max(steps.longestOnCpuMs, Math.min(wallMs, cpuMs() - cpuBeforeMs));
      });
    return transport;
  }

  const { graph, nav2, goTo } = await startNavigator({ wrap: timed, nav2: { posesPerPath: POSES } });
  const goal = goTo(2 * PERIODS * PERIOD_S, "recovering.xml");
  const rows = [];
  for (let period = 1; period <= PERIODS; period++) {
    for (let second = 0; second < PERIOD_S; second++) {
      graph.advance(1000);
      // What the doubles remember is not the navigator's heap.
      for (const history of [nav2.planner.seen, nav2.controller.seen, nav2.story]) history.length = 0;
    }
    if (goal.status) throw new Error(`the goal ended early: ${goal.error_msg}`);
    const row = {
      minute: (period * PERIOD_S) / 60,
      "paths followed": nav2.controller.goalCount,
      "step p50 ms": rounded(percentile(steps.wallMs, 0.5), 3),
      "step p99 ms": rounded(percentile(steps.wallMs, 0.99), 3),
      "longest ms, on CPU": rounded(steps.longestOnCpuMs),
      "longest ms, wall": rounded(steps.wallMs.reduce((a, b) => Math.max(a, b))),
    };
    Object.assign(steps, { wallMs: [], longestOnCpuMs: 0 });
    rows.push({ ...row, "heap MB": rounded(heapMb()) });
  }
  return rows;
}
