import type { MemoryGraph } from "../../adapters/memory/graph.js";
import type { Endpoint } from "../../ros/transport.js";
import { Runtime, type RuntimeOptions } from "../../runtime/runtime.js";
import { MemoryDisk } from "./memory-disk.js";
import type { Change } from "./read-scenarios.js";

const NODE_NAME = "/bt_bridge";
const FIRST_PROCESS_ID = 0x0123456789abcdefn;
/** Time for a new process to find the goals that the last one left. */
const SETTLE_MS = 100;

type Options = Pick<RuntimeOptions, "files" | "leaves" | "parameters" | "observers">;

/** The node of a scenario: one process or, where it is restarted, several in turn. */
export class ScenarioNode {
  /** What any of its processes has opened. */
  readonly endpoints: Endpoint[] = [];
  /** The live process. */
  runtime: Runtime;
  readonly #graph: MemoryGraph;
  readonly #options: Options;
  readonly #disk: MemoryDisk | undefined;
  #restarts = 0;

  /** Only a node that `mayRestart` keeps a state file. Throws a `LoadError` or an `EndpointError`. */
  constructor(graph: MemoryGraph, options: Options, mayRestart: boolean) {
    this.#graph = graph;
    this.#options = mayRestart
      ? { ...options, parameters: { ...options.parameters, state_file: "state.json" } }
      : options;
    this.#disk = mayRestart ? new MemoryDisk() : undefined;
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
  }

  #start(): Runtime {
    const transport = this.#graph.node(NODE_NAME);
    const open = transport.open.bind(transport);
    transport.open = (opened) => {
      this.endpoints.push(...opened);
      open(opened);
    };
    return new Runtime({
      ...this.#options,
      transport,
      processId: (FIRST_PROCESS_ID + BigInt(this.#restarts)).toString(16).padStart(16, "0"),
      settleMs: this.#restarts === 0 ? 0 : SETTLE_MS,
      store: this.#disk?.storeFor(transport),
    });
  }
}
