import type { LeafDefinition } from "../nodes/define-leaf.js";
import type { Observer, RuntimeEvent } from "../runtime/events.js";

const PUBLIC_EVENTS = ["runStarted", "runEnded", "changes", "failure", "goal", "status", "blackboard"] as const;

export type NodeEvent = Extract<RuntimeEvent, { readonly kind: (typeof PUBLIC_EVENTS)[number] }>;

export interface StartNodeOptions {
  /** The XML file, or the name of a shipped tree. It wins over the parameter `tree`. */
  readonly tree?: string;
  /** The program's own leaves, as a plugin would export them. */
  readonly leaves?: readonly LeafDefinition[];
  /** The node's ROS parameters, nested as in a parameter file. `rosArguments` win over them. */
  readonly parameters?: Readonly<Record<string, unknown>>;
  /** A command line with `--ros-args`. By default, the process's own. */
  readonly rosArguments?: readonly string[];
  /** Hears each event after its step, once cancels and goals have left. */
  readonly listener?: (event: NodeEvent) => void;
}

export interface RunningNode {
  /** The code that `bt-bridge run` would exit with, once the node has left ROS. */
  readonly exited: Promise<number>;
  /** Halts the tree and waits for its goals, as on Ctrl-C. It gives `exited`. */
  shutdown(): Promise<number>;
}

/** Starts the node of `bt-bridge run` in this process. If that fails, it cancels leftover goals and then rejects. */
export async function startNode(options: StartNodeOptions = {}): Promise<RunningNode> {
  const { tree, leaves, parameters = {}, rosArguments = process.argv.slice(2), listener } = options;
  const observer: Observer = (event) => isPublic(event) && listener?.(event);
  // Only now, so that importing the library loads no ROS.
  const { BridgeNode } = await import("./bridge-node.js");
  const node = new BridgeNode({
    tree,
    leaves,
    rosArguments,
    defaults: new Map(flatten(parameters)),
    observers: [observer],
  });
  await node.started.catch(async (error) => {
    await node.exited;
    throw error;
  });
  return {
    exited: node.exited,
    shutdown() {
      node.shutDown("the program asked for it.", 0);
      return node.exited;
    },
  };
}

function isPublic(event: RuntimeEvent): event is NodeEvent {
  return PUBLIC_EVENTS.some((kind) => kind === event.kind);
}

/** By dotted name. What `blackboard` holds stays whole, so that a key can be a pose or a list of them. */
function flatten(values: object, prefix = ""): [string, unknown][] {
  return Object.entries(values).flatMap(([key, value]): [string, unknown][] => {
    if (value === undefined || value === null) return [];
    const isGroup = typeof value === "object" && !Array.isArray(value) && !`${prefix}${key}`.startsWith("blackboard.");
    return isGroup ? flatten(value, `${prefix}${key}.`) : [[prefix + key, value]];
  });
}
