import type { MemoryGraph } from "../../adapters/memory/graph.js";
import type { Endpoint, RosEvent } from "../../ros/transport.js";
import { Runtime, type RuntimeOptions } from "../../runtime/runtime.js";
import { MemoryDisk } from "./memory-disk.js";
import { QuietTimeSkipper } from "./quiet-time.js";
import type { Change } from "./read-scenarios.js";
import type { Witness } from "./witness.js";

const NODE_NAME = "/bt_bridge";
const FIRST_PROCESS_ID = 0x0123456789abcdefn;
/** Time for a new process to find the goals that the last one left. */
const SETTLE_MS = 100;

interface Options {
  readonly runtime: Pick<
    RuntimeOptions,
    "files" | "leaves" | "checked" | "parameters" | "observers" | "withoutReports"
  >;
  /** Only a node that may restart keeps a state file. */
  readonly mayRestart: boolean;
  readonly skipsQuietTime: boolean;
  readonly hasPlugins: boolean;
  readonly witness: Witness;
  readonly afterStep: () => void;
}

/** The node of a scenario: one process or, where it is restarted, several in turn. */
export class ScenarioNode {
  /** What any of its processes has opened. */
  readonly endpoints: Endpoint[] = [];
  /** The live process. */
  runtime: Runtime;
  readonly #graph: MemoryGraph;
  readonly #options: Options;
  readonly #disk: MemoryDisk | undefined;
  #skipper: QuietTimeSkipper | undefined;
  #restarts = 0;

  /** Throws a `LoadError` or an `EndpointError`. */
  constructor(graph: MemoryGraph, options: Options) {
    this.#graph = graph;
    this.#options = options;
    this.#disk = options.mayRestart ? new MemoryDisk() : undefined;
    this.runtime = this.#start();
  }

  /** Does the part of a change that concerns the node. Throws a `LoadError` for a run of a tree that is not there. */
  apply({ blackboard = {}, restart, stop, run, pause, resume }: Change): void {
    if (restart) {
      this.#graph.kill(NODE_NAME);
      this.#restarts += 1;
      this.runtime = this.#start();
    }
    const { runs } = this.runtime;
    runs.write(Object.entries(blackboard));
    if (stop) runs.stop("STOPPED", "The scenario stopped the run.");
    if (run) {
      const tree = run.tree === undefined ? undefined : runs.main.sibling(run.tree);
      runs.start({ id: run.id, tree, values: Object.entries(run.values ?? {}) });
    }
    if (pause) runs.pause("PAUSED", "The scenario paused the run.");
    if (resume) runs.resume();
    this.#afterStep(true);
    this.#skipper?.wake(this.#graph.nowMs);
  }

  /** Skips no tick of this process before that time on the graph's clock. */
  stayAwakeUntil(atMs: number): void {
    if (this.#skipper === undefined) return;
    this.#skipper.awakeUntilMs = Math.max(this.#skipper.awakeUntilMs, atMs);
    this.#skipper.wake();
  }

  #afterStep(mayHaveWritten: boolean): void {
    if (mayHaveWritten) this.#options.witness.compareValues(this.runtime.runs);
    this.#options.afterStep();
  }

  #start(): Runtime {
    const transport = this.#graph.node(NODE_NAME);
    const open = transport.open.bind(transport);
    transport.open = (opened) => {
      this.endpoints.push(...opened);
      open(opened);
    };
    const send = transport.send.bind(transport);
    transport.send = (command) => {
      // A leaf that asks who subscribes to a topic opens its publisher only when it has to.
      if (command.kind === "watchSubscribers")
        this.endpoints.push({ kind: "publisher", name: command.topic, type: "", latched: false });
      send(command);
    };
    const { runtime: options, skipsQuietTime, witness, hasPlugins } = this.#options;
    this.#skipper = skipsQuietTime
      ? new QuietTimeSkipper(this.#graph, transport, () => this.runtime, witness, hasPlugins)
      : undefined;
    const timers = this.#skipper ?? { start: transport.start.bind(transport) };
    transport.start = (periodMs, deliver) =>
      timers.start(periodMs, (event: RosEvent) => {
        deliver(event);
        this.#afterStep(event.kind === "tick" || this.runtime.runs.state !== "running");
      });
    return new Runtime({
      ...options,
      parameters: this.#disk ? { ...options.parameters, state_file: "state.json" } : options.parameters,
      transport,
      processId: (FIRST_PROCESS_ID + BigInt(this.#restarts)).toString(16).padStart(16, "0"),
      settleMs: this.#restarts === 0 ? 0 : SETTLE_MS,
      store: this.#disk?.storeFor(transport),
    });
  }
}
