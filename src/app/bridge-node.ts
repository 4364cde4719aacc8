import { type Connection, connect } from "../adapters/rcl/connect.js";
import { traceOf } from "../engine/thrown.js";
import type { LeafDefinition } from "../nodes/define-leaf.js";
import type { LogLevel, Observer } from "../runtime/events.js";
import { narrate } from "../runtime/narrate.js";
import type { Runtime } from "../runtime/runtime.js";
import { attach } from "./attachments.js";
import { type Log, openLog } from "./logger.js";
import { flattenParameters, readParameters } from "./node-parameters.js";
import { startRuntime } from "./start-runtime.js";

/** Long enough, on a real graph, to find most goals that an earlier process left running. */
const SETTLE_MS = 3000;
const EXIT_FAILED_START = 2;

export interface NodeOptions {
  /** It wins over the parameter `tree`. */
  readonly tree: string | undefined;
  /** From `--ros-args` on. */
  readonly rosArguments: readonly string[];
  readonly leaves?: readonly LeafDefinition[];
  readonly observers?: readonly Observer[];
}

/** The node on real ROS, with its log, monitors and recorder. It leaves the process and its signals to its owner. */
export class BridgeNode {
  /** Rejects as soon as the start has failed. */
  readonly started: Promise<void>;
  /** The exit code, once goals have been drained and all is closed, after a failed start too. */
  readonly exited: Promise<number>;
  /** Closed in reverse order, since each may still have something to say through those before it. */
  readonly #opened: { close(): Promise<void> }[] = [];
  #log: Log | undefined;
  #connection: Connection | undefined;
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
        () => EXIT_FAILED_START,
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
    this.#log?.logger[level](fields, message);
    if (level !== "info") this.#connection?.rosout(level, message);
  };

  async #start({ tree, rosArguments, leaves, observers = [] }: NodeOptions): Promise<void> {
    const say = this.#say;
    this.#log = await openLog();
    this.#opened.push(this.#log);
    const connection = await connect(rosArguments, this.fail);
    this.#connection = connection;
    this.#opened.push(connection.transport);

    const { parameters, warnings } = readParameters(connection.parameters, tree);
    for (const warning of warnings) say("warn", warning);
    connection.declareParameters(flattenParameters(parameters));

    const logEvents = narrate((level, message, { run, tick }) => say(level, message, { run, tick }));
    const { transport } = connection;
    const attached = await attach(
      { transport, parameters, leaves, settleMs: SETTLE_MS, observers: [logEvents, ...observers] },
      say,
    );
    this.#opened.push(attached);
    this.#runtime = await startRuntime(attached.options);
    if (this.#earlyShutdown) this.#runtime.step({ kind: "shutdown", ...this.#earlyShutdown });
  }

  async #close(): Promise<void> {
    for (const opened of this.#opened.toReversed()) await opened.close();
  }
}
