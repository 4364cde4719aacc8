import {
  defineServiceLeaf,
  type Ending,
  type FailureReason,
  type LeafDefinition,
  type Message,
  type NodeContext,
  type Shape,
  type Values,
} from "../../node-api.js";
import { installedFields } from "../releases.js";
import { countRecovery, recoveryCountPorts, serverTimeoutPort } from "./common-ports.js";

/** Trees often ask for Nav2's 10 or 20 ms, which healthy servers miss on a busy computer. */
const MIN_TIMEOUT_S = 1;

interface Nav2ServiceSpec<Inputs extends Shape> {
  readonly id: string;
  readonly description: string;
  readonly kind?: "condition";
  readonly type: string;
  /** Without it, the tree must name the service. */
  readonly server?: string;
  readonly isRecovery?: true;
  readonly inputs?: Inputs;
  readonly outputs?: Shape;
  /** An ending that it gives is the leaf's, and nothing is sent. */
  onStart?(inputs: Values<Inputs>, leaf: NodeContext): Ending | undefined;
  /** Fields that have no value, or that the installed release lacks, are left out. */
  toRequest?(inputs: Values<Inputs>, leaf: NodeContext): Message;
  /** `inputs` are those of the request. */
  onResponse?(response: Message, inputs: Values<Inputs>, leaf: NodeContext): Message;
  succeedIf?(response: Message, inputs: Values<Inputs>): boolean | string | FailureReason;
}

/** Defines a leaf with the ports and the habits that all of Nav2's service leaves share. */
export function defineNav2Service<Inputs extends Shape>(spec: Nav2ServiceSpec<Inputs>): LeafDefinition {
  const { id, description, kind, type, server, succeedIf } = spec;
  const counted = spec.isRecovery && recoveryCountPorts;
  const own = (inputs: Message): Values<Inputs> => inputs as Values<Inputs>;
  return defineServiceLeaf<Shape, Shape>({
    ...{ id, description, kind, server },
    service: { type },
    namePort: "service_name",
    rerun: true,
    inputs: { ...spec.inputs, server_timeout: serverTimeoutPort, ...counted },
    outputs: { ...spec.outputs, ...counted },
    timeoutS: ({ server_timeout }, { robot }) =>
      Math.max(MIN_TIMEOUT_S, server_timeout === undefined ? robot.acceptTimeoutS : Number(server_timeout) / 1000),
    onStart: (inputs, leaf) => spec.onStart?.(own(inputs), leaf),
    toRequest(inputs, _now, _robot, leaf) {
      if (counted) countRecovery(inputs, leaf);
      return installedFields(leaf, `${type}_Request`, spec.toRequest?.(own(inputs), leaf) ?? {});
    },
    onResponse: (response, leaf, inputs) => spec.onResponse?.(response, own(inputs), leaf) ?? {},
    succeedIf: succeedIf && ((response, inputs) => succeedIf(response, own(inputs))),
  });
}
