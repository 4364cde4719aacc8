import { type Connection, connect } from "../../adapters/rcl/connect.js";
import { attach } from "../../app/attachments.js";
import { openLog } from "../../app/logger.js";
import { flattenParameters, readParameters } from "../../app/node-parameters.js";
import type { Attached } from "../../app/start-recording.js";
import { startRuntime } from "../../app/start-runtime.js";
import type { LogLevel, Observer } from "../../runtime/events.js";
import { narrate } from "../../runtime/narrate.js";
import type { Runtime } from "../../runtime/runtime.js";
import { STOP_SIGNALS } from "../stop-signals.js";

/** Long enough, on a real graph, to find most goals that an earlier process left running. */
const SETTLE_MS = 3000;
/** A plugin that hangs while it is imported must not make the node deaf to signals. Nothing has moved by then. */
const START_UP_GRACE_MS = 3000;

/** The ROS node. It returns once its goals have been drained and ROS is shut down. */
export async function run(tree: string | undefined, rosArguments: readonly string[]): Promise<number> {
  const log = await openLog();
  let runtime: Runtime | undefined;
  let connection: Connection | undefined;
  let attached: Attached | undefined;
  let earlyShutdown: { cause: string; exitCode: number } | undefined;

  function say(level: LogLevel, message: string, fields: object = {}): void {
    log.logger[level](fields, message);
    if (level !== "info") connection?.rosout(level, message);
  }

  function shutDown(cause: string, exitCode: number): void {
    earlyShutdown ??= { cause, exitCode };
    if (runtime) runtime.step({ kind: "shutdown", cause, exitCode });
    else setTimeout(() => runtime || process.exit(exitCode), START_UP_GRACE_MS);
  }

  function onFault(error: unknown): void {
    say("error", `Unexpected error: ${error instanceof Error ? error.stack : error}`);
    setImmediate(shutDown, "an unexpected error.", 1);
  }

  // These stay installed: under ros2 launch one Ctrl-C arrives twice, and the second must not cut the drain short.
  for (const signal of STOP_SIGNALS) process.on(signal, () => shutDown(`${signal}.`, 0));
  process.on("uncaughtException", onFault);

  try {
    connection = await connect(rosArguments, onFault);
    const { parameters, warnings } = readParameters(connection.parameters, tree);
    for (const warning of warnings) say("warn", warning);
    connection.declareParameters(flattenParameters(parameters));
    const logEvents = narrate((level, message, { run, tick }) => say(level, message, { run, tick }));
    let onExit: Observer = () => {};
    const exited = new Promise<number>((resolve) => {
      onExit = (event) => event.kind === "exit" && resolve(event.code);
    });
    const observers = [logEvents, onExit];
    attached = await attach({ transport: connection.transport, parameters, settleMs: SETTLE_MS, observers }, say);
    runtime = await startRuntime(attached.options);
    if (earlyShutdown) runtime.step({ kind: "shutdown", ...earlyShutdown });
    return await exited;
  } finally {
    // First, since it may still have something to say on /rosout.
    await attached?.close();
    await connection?.transport.close();
    await log.close();
    process.off("uncaughtException", onFault);
  }
}
