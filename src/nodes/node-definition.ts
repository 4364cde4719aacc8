import type { z } from "zod";
import type { NodeKind, NodeModel } from "../engine/manifest.js";
import { inout, input, output, type Port } from "../engine/ports.js";
import type { NodeSetup, TreeNode } from "../engine/tree-node.js";
import type { LeafHost } from "./host.js";
import type { None, Shape } from "./leaf.js";

/** A node type that needs the runtime: what every `define...` function gives, for decorators and controls too. */
export interface LeafDefinition extends NodeModel {
  create(setup: NodeSetup, host: LeafHost): TreeNode;
}

/** What every kind of node declares. A name among both the inputs and the outputs is one port that goes both ways. */
export interface NodeBasics<Inputs extends Shape, Outputs extends Shape, Memory extends object = None> {
  readonly id: string;
  readonly description?: string;
  readonly inputs?: Inputs;
  readonly outputs?: Outputs;
  /** What the node remembers between ticks, as it is when a run starts. Plain data, so that it can be saved. */
  readonly memory?: Memory;
  /** Keys that it reads with `readKey`, so that `check` can tell if nothing writes them. */
  readonly impliedReads?: readonly string[];
  /** `check` prints it wherever the node is used: for one that reads silence as good news, say. */
  readonly warning?: string;
}

export function modelOf(spec: NodeBasics<Shape, Shape>, kind: NodeKind): NodeModel {
  const { id, description = "", impliedReads, warning } = spec;
  const ports = new Map<string, Port>(Object.entries(spec.inputs ?? {}).map(([name, type]) => [name, input(type)]));
  for (const [name, type] of Object.entries<z.ZodType>(spec.outputs ?? {})) {
    const read = ports.get(name);
    ports.set(name, read ? inout(read.schema) : output(type));
  }
  return { id, kind, description, ports: Object.fromEntries(ports), impliedReads, warning };
}
