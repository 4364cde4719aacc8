import {
  defineActionLeaf,
  type Ending,
  type FailureReason,
  type GoalEnd,
  type LeafDefinition,
  type Message,
  type NodeContext,
  type Shape,
  type Values,
  z,
} from "../../node-api.js";
import { clientErrorCode, installedFields, NAV2_ERRORS } from "../releases.js";
import { countRecovery, recoveryCountPorts, serverTimeoutPort } from "./common-ports.js";
import { defineInstantLeaf } from "./instant-leaf.js";

export interface Nav2Action {
  readonly type: string;
  readonly server: string;
  /** Its `error_code` for a timeout. */
  readonly timeoutCode: number;
  readonly resource?: string;
  readonly errorNames?: typeof NAV2_ERRORS;
}

interface Nav2ActionSpec<Inputs extends Shape> {
  readonly id: string;
  readonly description: string;
  readonly action: Nav2Action;
  readonly repeatable?: false;
  readonly inputs: Inputs;
  readonly outputs?: Shape;
  /** The optional ports that must have a value, given the others. Nav2 would send an empty pose: the map's origin. */
  needs?(inputs: Values<Inputs>): readonly (keyof Inputs & string)[];
  /** Fields that have no value, or that the installed release lacks, are left out. */
  toGoal(inputs: Values<Inputs>, leaf: NodeContext): Message;
  update?(sent: Message, wanted: Message, hasSucceeded: boolean): Message | undefined;
  isRecovery?(inputs: Values<Inputs>): boolean;
  succeedsOnAbort?(inputs: Values<Inputs>): boolean;
  onFeedback?(feedback: Message): Message;
  /** The outputs at the end: `result` is a success's, and `answer` also an abort's. After a halt there is neither. */
  onEnd?(result: Message | undefined, answer: Message | undefined): Message;
}

interface Conclusion {
  readonly ending: Ending;
  readonly outputs: Message;
}

/** Each leaf's last. It is no `memory`, which would put a second copy of the path in every save. */
const conclusions = new WeakMap<NodeContext, Conclusion>();

/** A `SharedState`: of the leaves that give a path or another result, the last to have ended. */
function newestPlan(): { conclusion?: Conclusion } {
  return {};
}

const errorPorts = {
  error_code_id: z.int().describe("The server's error code, or 0"),
  error_msg: z.string().describe("Why it failed, or empty"),
};
const acceptTimeoutPort = serverTimeoutPort.describe("Milliseconds to accept the goal, if more than accept_timeout");
const unusedTimeoutPort = serverTimeoutPort.describe("Unused: the ledger sees the cancel through");

/** Defines a leaf with the ports and the habits that all of Nav2's action leaves share. */
export function defineNav2Action<Inputs extends Shape>(spec: Nav2ActionSpec<Inputs>): LeafDefinition {
  const { type, server, resource, timeoutCode, errorNames = NAV2_ERRORS } = spec.action;
  const counted = spec.isRecovery && recoveryCountPorts;
  const own = (inputs: Message): Values<Inputs> => inputs as Values<Inputs>;

  /** Only a server or its release has codes to give. An earlier failure's must not be read as this one's. */
  function errorCodeOf({ status, result, ending }: GoalEnd, leaf: NodeContext): number {
    if (status === "aborted") return Number(result?.error_code ?? 0);
    return ending === "SUCCESS" ? 0 : clientErrorCode(leaf, ending.code, timeoutCode);
  }

  function conclude(end: GoalEnd | undefined, leaf: NodeContext): Conclusion {
    const outputs = spec.onEnd?.(end?.status === "succeeded" ? end.result : undefined, end?.result);
    // As in Nav2, a goal that the tree's own Cancel node ends is a success. One that a stranger cancels is not.
    if (end === undefined || end.ending === "SUCCESS" || (end.status === "failed" && end.ending.code === "CANCELED")) {
      return { ending: "SUCCESS", outputs: { ...outputs, error_code_id: 0, error_msg: "" } };
    }
    return {
      ending: end.status === "aborted" && spec.succeedsOnAbort?.(own(leaf.read())) ? "SUCCESS" : end.ending,
      outputs: { ...outputs, error_code_id: errorCodeOf(end, leaf), error_msg: end.ending.message },
    };
  }

  return defineActionLeaf<Shape, Shape>({
    id: spec.id,
    description: spec.description,
    action: { type, errorNames },
    server,
    resource,
    repeatable: spec.repeatable,
    rerun: true,
    inputs: { ...spec.inputs, server_timeout: acceptTimeoutPort, ...counted },
    outputs: { ...spec.outputs, ...errorPorts, ...counted },
    acceptTimeoutS: ({ server_timeout = 0 }) => Number(server_timeout) / 1000,
    onStart(inputs, leaf) {
      if (leaf.state === "SUCCESS" || leaf.state === "FAILURE") return concludeAgain(leaf);
      conclusions.delete(leaf);
      const missing = spec.needs?.(own(inputs)).find((port) => inputs[port] === undefined);
      if (missing) return noValue(missing);
      if (spec.isRecovery?.(own(inputs)) && !leaf.isResumed) countRecovery(inputs, leaf);
      return undefined;
    },
    toGoal: (inputs, _now, _robot, leaf) => installedFields(leaf, `${type}_Goal`, spec.toGoal(own(inputs), leaf)),
    update: spec.update,
    onFeedback: spec.onFeedback,
    succeedIf: () => true,
    onEnd(end, leaf) {
      const conclusion = conclude(end, leaf);
      conclusions.set(leaf, conclusion);
      if (spec.onEnd) leaf.shared(newestPlan).conclusion = conclusion;
      leaf.write(conclusion.outputs);
      return conclusion.ending;
    },
  });
}

/**
 * Ticked again before a reset, as under a PipelineSequence, Nav2's leaf sends nothing and writes its outputs again, so a
 * later node may cut its path in place on every tick. Here it does so only until a newer plan, which that would undo.
 */
function concludeAgain(leaf: NodeContext): Ending {
  const ending = leaf.state === "SUCCESS" ? "SUCCESS" : { code: "FAILED", message: "It has failed before." };
  const last = conclusions.get(leaf) ?? { ending, outputs: {} };
  if (last === leaf.shared(newestPlan).conclusion) leaf.write(last.outputs);
  leaf.wakeAt(Infinity);
  return last.ending;
}

function noValue(port: string): FailureReason {
  return { code: "BAD_INPUT", message: `port "${port}": it has no value, and the node's other ports ask for one.` };
}

/** Defines the leaf that cancels an action. */
export function defineCancel(id: string, { type, server }: Nav2Action): LeafDefinition {
  return defineInstantLeaf({
    id,
    description: `Cancels this node's goals on ${server}, and never another client's.`,
    inputs: {
      server_name: z.string().min(1).default(server).describe("The action's name"),
      server_timeout: unusedTimeoutPort,
    },
    setup: (leaf) => leaf.action(type, leaf.literal("server_name") ?? server),
    run({ server_name }, leaf) {
      leaf.action(type, server_name).cancelGoals();
      return "SUCCESS";
    },
  });
}
