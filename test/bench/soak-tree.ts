import { defineActionLeaf } from "../../src/nodes/action-leaf.js";
import { defineLeaf } from "../../src/nodes/define-leaf.js";
import { cpuMs, heapMb, rounded } from "./measure.js";

const SAMPLES = 5;

/** Four branches that send short goals and are halted at random, until `total` goals have left. */
export function soak(total: number) {
  const counts = { sent: 0, canceled: 0, open: 0, ticks: 0 };
  const rows = [];
  let last = { cpuMs: cpuMs(), ticks: 0 };
  const condition = (id: string, holds: (leaf) => boolean) =>
    defineLeaf({
      id,
      kind: "condition",
      create: (leaf) => () => (holds(leaf) ? "SUCCESS" : { code: id, message: "" }),
    });
  const branch =
    "<KeepRunningUntilFailure><ForceSuccess><ReactiveSequence><Luck/><Work/></ReactiveSequence></ForceSuccess></KeepRunningUntilFailure>";
  return {
    tree: `<ReactiveFallback><Enough/><Parallel>${branch.repeat(4)}</Parallel></ReactiveFallback>`,
    leaves: [
      condition("Enough", () => counts.sent >= total),
      condition("Luck", (leaf) => leaf.random() > 0.1),
      defineActionLeaf({
        id: "Work",
        action: { type: "test_msgs/action/Fibonacci" },
        server: "work",
        toGoal: () => ({ order: 20 }),
      }),
    ],
    observer(event) {
      if (event.input?.kind === "tick") counts.ticks += 1;
      if (event.kind !== "goal") return;
      const { state, outcome, trouble } = event.goal;
      if (state === "queued" || (state === "unconfirmed" && trouble.code === "LATE_ACCEPT")) counts.open += 1;
      if (state === "closed") counts.open -= 1;
      if (outcome === "canceled") counts.canceled += 1;
      if (state !== "sent" || ++counts.sent % (total / SAMPLES) !== 0) return;
      const microseconds = rounded((1000 * (cpuMs() - last.cpuMs)) / (counts.ticks - last.ticks), 0);
      rows.push({ goals: counts.sent, "heap MB": heapMb(), "CPU µs a tick": microseconds });
      last = { cpuMs: cpuMs(), ticks: counts.ticks };
    },
    report(runningOnServer: number) {
      console.table(rows);
      console.log(
        `${counts.canceled} cancelled; open at the end: ${counts.open} in the ledger, ${runningOnServer} on the server`,
      );
    },
  };
}
