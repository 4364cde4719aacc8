import type { z } from "zod";
import type { Message } from "../ros/message.js";
import { toStamp } from "../ros/time.js";
import type { GoalEnd } from "./action-client.js";
import { checkSpec, LEAF_RULES, type SpecRules } from "./check-spec.js";
import { type LeafBasics, type LeafDefinition, leafDefinition } from "./define-leaf.js";
import type { Ending, None, Shape, Steps, Values } from "./leaf.js";
import { type NamePortSpec, namePort } from "./name-port.js";
import type { NodeContext } from "./node-context.js";
import {
  type Compose,
  type Judgement,
  judgeAnswer,
  parseMessage,
  parseOutgoing,
  type Seconds,
  secondsFor,
} from "./ros-leaf.js";

/** A ROS action type. The schemas give TypeScript its types, and check what is sent and received. */
export interface ActionType<Goal = Message, Feedback = Message, Result = Message> {
  readonly type: string;
  readonly goal?: z.ZodType<unknown, Goal>;
  readonly feedback?: z.ZodType<Feedback>;
  readonly result?: z.ZodType<Result>;
  /** Words for the result's `error_code`, which many servers send with no text. */
  readonly errorNames?: Readonly<Record<number, string>>;
}

export interface ActionLeafSpec<
  Inputs extends Shape,
  Outputs extends Shape,
  Goal,
  Feedback,
  Result,
  Memory extends object = None,
  Leaf = NodeContext<Inputs, Outputs, Memory>,
> extends LeafBasics<Inputs, Outputs, Memory>,
    NamePortSpec {
  readonly action: ActionType<Goal, Feedback, Result>;
  /** The port `server_name` overrides it. It may be left out beside `namePort`. */
  readonly server?: string;
  /** Two goals with the same resource never run at once. Everything that drives uses `base`. */
  readonly resource?: string;
  /** Seconds until the goal is cancelled and the leaf fails. */
  readonly timeoutS?: Seconds<Inputs>;
  /** Steady seconds for the server to accept the goal, where it needs longer than `accept_timeout`. */
  readonly acceptTimeoutS?: Seconds<Inputs>;
  /** Called first. An ending that it gives is the leaf's, and nothing is sent. */
  onStart?(inputs: Values<Inputs>, leaf: Leaf): Ending | undefined;
  readonly toGoal: Compose<Inputs, Goal, Leaf>;
  /**
   * Asked on every tick while the goal runs, and once more when it has succeeded, with what `toGoal` gives by then.
   * A goal that it gives takes the place of the one sent, with no cancel before it.
   */
  update?(sent: Goal, wanted: Goal, hasSucceeded: boolean): Goal | undefined;
  onFeedback?(feedback: Feedback, leaf: Leaf): Partial<Values<Outputs>>;
  /** Called for a goal that succeeded. */
  onResult?(result: Result, leaf: Leaf): Partial<Values<Outputs>>;
  /** Called for a goal that the server aborted. The leaf then fails. */
  onAborted?(result: Result, leaf: Leaf): Partial<Values<Outputs>>;
  /** Judges a goal that succeeded, with the last feedback. Without it, a result whose `success` field is false fails. */
  succeedIf?(result: Result, inputs: Values<Inputs>, feedback: Feedback | undefined): Judgement;
  /** Called last, however the goal ends, and with no `end` on a halt. An ending that it gives replaces `end.ending`. */
  onEnd?(end: GoalEnd | undefined, leaf: Leaf): Ending | undefined;
}

const RULES: SpecRules = {
  ...LEAF_RULES,
  action: "type",
  server: "text",
  namePort: "text?",
  resource: "text?",
  timeoutS: "seconds?",
  acceptTimeoutS: "seconds?",
  onStart: "function?",
  toGoal: "function",
  update: "function?",
  onFeedback: "function?",
  onResult: "function?",
  onAborted: "function?",
  succeedIf: "function?",
  onEnd: "function?",
};

/** Defines a leaf that sends one goal and follows it to its end. A halt cancels the goal. */
export function defineActionLeaf<
  Inputs extends Shape = None,
  Outputs extends Shape = None,
  Goal = Message,
  Feedback = Message,
  Result = Message,
  Memory extends object = None,
>(spec: ActionLeafSpec<Inputs, Outputs, Goal, Feedback, Result, Memory>): LeafDefinition {
  checkSpec(spec, RULES);
  const { action, update } = spec;
  const name = namePort(spec, "action", spec.server);

  function* runGoal(leaf: NodeContext<Inputs, Outputs, Memory>, inputs: Values<Inputs>): Steps<GoalEnd> {
    const client = leaf.action(action.type, name.of(inputs), spec.resource);
    const compose = (values: Values<Inputs>): Goal => spec.toGoal(values, toStamp(leaf.nowS), leaf.robot, leaf);
    let sent = compose(inputs);
    const end = yield* client.run(parseOutgoing(action.goal, sent, "goal"), {
      timeoutS: secondsFor(spec.timeoutS ?? Infinity, inputs),
      sinceS: leaf.startedS,
      acceptTimeoutS: spec.acceptTimeoutS === undefined ? undefined : secondsFor(spec.acceptTimeoutS, inputs),
      errorNames: action.errorNames,
      onFeedback(message) {
        if (spec.onFeedback) leaf.write(spec.onFeedback(parseMessage(action.feedback, message, "feedback"), leaf));
      },
      update(_, hasSucceeded) {
        const next = update?.(sent, compose(leaf.read()), hasSucceeded);
        if (next === undefined) return undefined;
        sent = next;
        return parseOutgoing(action.goal, next, "goal");
      },
    });
    if (end.status === "aborted" && spec.onAborted) {
      leaf.write(spec.onAborted(parseMessage(action.result, end.result, "result"), leaf));
    }
    if (end.status !== "succeeded") return end;
    const result = parseMessage(action.result, end.result, "result");
    if (spec.onResult) leaf.write(spec.onResult(result, leaf));
    const feedback = end.feedback && parseMessage(action.feedback, end.feedback, "feedback");
    const met = spec.succeedIf && (spec.succeedIf(result, inputs, feedback) ?? false);
    return { ...end, ending: judgeAnswer(client.name, end.result ?? {}, met) };
  }

  const definition = leafDefinition({
    ...spec,
    ...name.ports,
    create(leaf) {
      const fixedName = name.fixed(leaf) ?? spec.server;
      if (fixedName !== undefined) leaf.action(action.type, fixedName, spec.resource);
      return function* (): Steps {
        const inputs = leaf.read();
        const early = spec.onStart?.(inputs, leaf);
        if (early) return early;
        let end: GoalEnd | undefined;
        try {
          end = yield* runGoal(leaf, inputs);
        } finally {
          if (end === undefined) spec.onEnd?.(undefined, leaf);
        }
        return spec.onEnd?.(end, leaf) ?? end.ending;
      };
    },
  });
  return { ...definition, sendsGoal: true };
}
