import { BridgeNode } from "../../app/bridge-node.js";
import { STOP_SIGNALS } from "../../app/stop-signals.js";
import { traceOf } from "../../engine/thrown.js";
import { describeMistake } from "../describe-mistake.js";

/** A plugin that hangs while it is imported must not make the node deaf to signals. Nothing has moved by then. */
const START_UP_GRACE_MS = 3000;

/** The ROS node. It returns once its goals have been drained and ROS is shut down. */
export async function run(tree: string | undefined, rosArguments: readonly string[]): Promise<number> {
  const node = new BridgeNode({ tree, rosArguments });
  let isStarting = true;
  const exitUnlessStarted = (code: number): void =>
    void setTimeout(() => isStarting && process.exit(code), START_UP_GRACE_MS);

  // These stay installed: under ros2 launch one Ctrl-C arrives twice, and the second must not cut the drain short.
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => {
      node.shutDown(`${signal}.`, 0);
      exitUnlessStarted(0);
    });
  }
  process.on("uncaughtException", (error) => {
    node.fail(error);
    exitUnlessStarted(1);
  });

  try {
    await node.started;
  } catch (error) {
    const text = (await describeMistake(error)) ?? traceOf(error);
    await new Promise((resolve) => process.stderr.write(`${text}\n`, resolve));
  }
  isStarting = false;
  return node.exited;
}
