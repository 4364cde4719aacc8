import { z } from "zod";
import type { NodeModel } from "../engine/manifest.js";
import type { Shape } from "./leaf.js";
import type { NodeContext } from "./node-context.js";
import type { NodeBasics } from "./node-definition.js";

/** Each with BehaviorTree.ROS2's name for the port, where that differs. */
const USUAL_PORTS = {
  action: ["server_name", "action_name"],
  service: ["server_name", "service_name"],
  topic: ["topic_name"],
} as const;

interface Named<Inputs extends Shape> extends NodeBasics<Inputs, Shape> {
  /** The port that names the server or the topic, if not the usual one. It may be one of the `inputs`. */
  readonly namePort?: string | undefined;
}

export type NamePortSpec = Pick<Named<Shape>, "namePort">;

interface NamePort<Inputs extends Shape> {
  /** To spread over the leaf's spec. */
  readonly ports: { readonly inputs: Inputs } & Pick<NodeModel, "aliases">;
  /** The name, if it is known at load. */
  fixed(leaf: Pick<NodeContext, "literal">): string | undefined;
  /** The name, if its port has a value just now. */
  current(leaf: Pick<NodeContext, "tryRead">): string | undefined;
  of(inputs: Readonly<Record<string, unknown>>): string;
}

/** The port that lets a tree aim a leaf at another server or topic. With no default name, the tree must give one. */
export function namePort<Inputs extends Shape>(
  spec: Named<Inputs>,
  what: keyof typeof USUAL_PORTS,
  defaultName: string | undefined,
): NamePort<Inputs> {
  const [usual, alias] = USUAL_PORTS[what];
  const { namePort: port = usual } = spec;
  const name = z.string().min(1);
  const own = spec.namePort === undefined ? undefined : spec.inputs?.[port];
  const schema = (defaultName === undefined ? name : name.default(defaultName)).describe(`The ${what}'s name`);
  const inputs: Record<string, z.ZodType> = { ...spec.inputs, [port]: own ?? schema };
  const hasAlias = alias !== undefined && port === usual && !(alias in inputs || alias in (spec.outputs ?? {}));
  if (hasAlias) inputs[alias] = z.string().optional().describe(`The same as ${usual}`);
  return {
    ports: { inputs: inputs as Inputs, aliases: hasAlias ? { [alias]: usual } : undefined },
    fixed: (leaf) => leaf.literal(port) as string | undefined,
    current: (leaf) => leaf.tryRead(port) as string | undefined,
    of: (values) => String(values[port] ?? defaultName),
  };
}
