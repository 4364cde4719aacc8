import type { Blackboard } from "./blackboard.js";
import { type Binding, PortReader, PortWriter } from "./bound-ports.js";
import type { Clock } from "./clock.js";
import type { NodeModel } from "./manifest.js";
import { isLeftBlank, portKey } from "./ports.js";
import type { Enums } from "./script/operators.js";
import type { Slot } from "./slot.js";
import type { NodeState } from "./status.js";
import type { TreeNode } from "./tree-node.js";
import type { NodeSpec, TreeFormat } from "./tree-spec.js";

export type Observer = (node: TreeNode, previous: NodeState, next: NodeState) => void;

/** What all the nodes of one tree share. */
export interface TreeContext {
  readonly clock: Clock;
  readonly enums: Enums;
  observer: Observer | undefined;
  /** Set by a node that wants another pass of the tree at once. */
  wakeUp: boolean;
  /** How often nodes have looped within the tick under way. */
  rounds: number;
  /** Set while a halt ticks a node once, to clean up. That node is halted straight afterwards. */
  isCleaningUp: boolean;
  readonly watchers: Set<TickWatcher>;
}

/** For a node whose work goes on while it is not RUNNING. */
export interface TickWatcher {
  /** A tick makes one pass of the tree, and another for each node that yields. */
  beforePass(): void;
  /** The tree has finished, or has been halted or paused. */
  onTicksEnd(): void;
}

/** What the nodes of the main tree, or of one instance of a subtree, share. */
export interface Scope {
  readonly format: TreeFormat;
  readonly blackboard: Blackboard;
  readonly context: TreeContext;
}

/** What a node is made from: a view of its slot, which the tree does not keep. */
export class NodeSetup {
  constructor(readonly slot: Slot) {}

  get spec(): NodeSpec {
    return this.slot.spec;
  }

  get model(): NodeModel {
    return this.slot.model;
  }

  get format(): TreeFormat {
    return this.slot.scope.format;
  }

  /** The blackboard of the tree or subtree that the node is written in. */
  get blackboard(): Blackboard {
    return this.slot.scope.blackboard;
  }

  get context(): TreeContext {
    return this.slot.context;
  }

  /** Binds a port of the node's manifest for reading. `T` is what the port's schema gives. */
  input<T = unknown>(name: string): PortReader<T> {
    return new PortReader(this.#bind(name), this.context.enums);
  }

  /** Binds a port of the node's manifest for writing. */
  output<T = unknown>(name: string): PortWriter<T> {
    return new PortWriter(this.#bind(name));
  }

  /** The attribute as written. */
  attribute(name: string): string | undefined {
    return this.spec.attributes.find((attribute) => attribute.name === name)?.value;
  }

  #bind(name: string): Binding {
    const port = Object.hasOwn(this.model.ports, name) ? this.model.ports[name] : undefined;
    if (!port) throw new Error(`${this.model.id} uses the port "${name}", which its manifest does not declare`);
    const given = this.attribute(name);
    const text = given === undefined || isLeftBlank(port, given) ? port.defaultText : given;
    const key = text === undefined ? undefined : portKey(text, name, port, this.format);
    const entry = key === undefined ? undefined : this.blackboard.entry(key);
    if (entry) entry.exists = true;
    return { name, port, text, key, entry };
  }
}
