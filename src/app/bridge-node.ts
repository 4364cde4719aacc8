import { type Connection, connect } from "../adapters/rcl/connect.js";
import { traceOf } from "../engine/thrown.js";
import type { LeafDefinition } from "../nodes/define-leaf.js";
import type { Transport } from "../ros/transport.js";
import type { LogLevel, Observer } from "../runtime/events.js";
import { narrate } from "../runtime/narrate.js";
import type { Runtime } from "../runtime/runtime.js";
import { attach } from "./attachments.js";
import { cancelLeftovers, EXIT_FAILED_START } from "./cancel-leftovers.js";
import { type Log, openLog } from "./logger.js";
import { readParameters } from "./node-parameters.js";
import { startGuardian } from "./start-guardian.js";
import { newProcessId, type StartOptions, startRuntime } from "./start-runtime.js";

/** Long enough, on a real graph, to find most goals that an earlier process left running. */
const SETTLE_MS = 3000;

export interface NodeOptions {
  /** It wins over the parameter `tree`. */
  readonly tree: string | undefined;
  /** From `--ros-args` on. */
  readonly rosArguments: readonly string[];
  /** Parameters by dotted name, over which those of `rosArguments` win. */
  readonly defaults?: Map<string, unknown>;
  readonly leaves?: readonly LeafDefinition[];
  readonly observers?: readonly Observer[];
}

/** The node on real ROS, with its guardian, log, monitors and recorder. The process and its signals are its owner's. */
export class BridgeNode {
  /** Rejects as soon as the start has failed. */
  readonly started: Promise<void>;
  /** The exit code, once goals have been drained and all is closed, after a failed start too. */
  readonly exited: Promise<number>;
  /** Closed in reverse order, since each may still have something to say through those before it. */
  readonly #opened: { close(): Promise<void> }[] = [];
  #log: Log | undefined;
  #runtime: Runtime | undefined;
  #earlyShutdown: { cause: string; exitCode: number } | undefined;

  constructor(options: NodeOptions) {
    const observers = [...(options.observers ?? [])];
    const drained = new Promise<number>((resolve) => {
      observers.push((event) => event.kind === "exit" && resolve(event.code));
    });
    this.started = this.#start({ ...options, observers });
    this.exited = this.started
      .then(
        () => drained,
        () => this.#cancelLeftovers(options.rosArguments),
      )
      .finally(() => this.#close());
  }

  /** Halts the run and drains its goals. Only the first call counts. An observer may call it. */
  shutDown(cause: string, exitCode: number): void {
    this.#earlyShutdown ??= { cause, exitCode };
    setImmediate(() => this.#runtime?.step({ kind: "shutdown", cause, exitCode }));
  }

  /** Reports an exception that nobody caught, and shuts down. */
  readonly fail = (error: unknown): void => {
    this.#say("error", `Unexpected error: ${traceOf(error)}`);
    this.shutDown("an unexpected error.", 1);
  };

  readonly #say = (level: LogLevel, message: string, fields: object = {}): void => {
    this.#log?.say(level, message, fields);
  };

  async #start({ tree, rosArguments, defaults, leaves, observers = [] }: NodeOptions): Promise<void> {
    const say = this.#say;
    const connection = await this.#keep(await connect(rosArguments, this.fail, { defaults }));
    const { parameters, warnings } = readParameters(connection.parameters, tree);
    for (const warning of [...connection.warnings, ...warnings]) say("warn", warning);

    const logEvents = narrate((level, message, { run, tick }) => say(level, message, { run, tick }));
    const processId = newProcessId();
    const wire = this.#guard(connection.transport, parameters.guardian_timeout * 1000, processId, rosArguments);
    const options = { ...wire, parameters, leaves, processId, settleMs: SETTLE_MS };
    const attached = await attach({ ...options, observers: [logEvents, ...observers] }, say);
    this.#opened.push(attached);
    this.#runtime = await startRuntime({ ...attached.options, runsAsyncLeaves: true });
    if (this.#earlyShutdown) this.#runtime.step({ kind: "shutdown", ...this.#earlyShutdown });
  }

  async #keep(connection: Connection): Promise<Connection> {
    this.#log = await openLog(connection);
    this.#opened.push(this.#log, connection.transport);
    return connection;
  }

  #guard(
    transport: Transport,
    timeoutMs: number,
    processId: string,
    rosArguments: readonly string[],
  ): Pick<StartOptions, "transport" | "parts"> {
    if (timeoutMs === 0) return { transport };
    const onStall = (stalledMs: number): void => this.#runtime?.step({ kind: "stalled", stalledMs });
    const guardian = startGuardian({ transport, timeoutMs, processId, rosArguments, onStall, say: this.#say });
    this.#opened.push(guardian);
    return { transport: guardian.link.transport, parts: [guardian.link.part] };
  }

  /** On a new connection, since the failure may have come before there was one, or have left it half opened. */
  async #cancelLeftovers(rosArguments: readonly string[]): Promise<number> {
    await this.#close();
    // If ROS cannot be joined at all, the start has failed for that reason, and has said so.
    const connection = await connect(rosArguments, this.fail, { ignoreParameters: true }).catch(() => undefined);
    return connection ? cancelLeftovers((await this.#keep(connection)).transport, this.#say) : EXIT_FAILED_START;
  }

  async #close(): Promise<void> {
    for (const opened of this.#opened.splice(0).reverse()) await opened.close();
  }
}
