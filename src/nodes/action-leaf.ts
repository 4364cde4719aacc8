import { z } from "zod";
import type { Ticket, Verdict } from "../goals/ledger-entry.js";
import type { Message } from "../ros/message.js";
import { toStamp } from "../ros/time.js";
import { checkSpec, type SpecRules } from "./check-spec.js";
import { defineHostedLeaf, type LeafBasics, type LeafDefinition } from "./define-leaf.js";
import type { Ending, Shape, Steps, Values } from "./leaf.js";
import {
  type Compose,
  judgeAnswer,
  parseMessage,
  parseOutgoing,
  type Seconds,
  secondsFor,
  serverSaid,
  timedOut,
  withNamePort,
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

export interface ActionLeafSpec<Inputs extends Shape, Outputs extends Shape, Goal, Feedback, Result>
  extends LeafBasics<Inputs, Outputs> {
  readonly action: ActionType<Goal, Feedback, Result>;
  /** The port `server_name` overrides it. */
  readonly server: string;
  /** Two goals with the same resource never run at once. Everything that drives uses `base`. */
  readonly resource?: string;
  /** ROS seconds until the goal is cancelled and the leaf fails. */
  readonly timeoutS?: Seconds<Inputs>;
  readonly toGoal: Compose<Inputs, Goal>;
  onFeedback?(feedback: Feedback): Partial<Values<Outputs>>;
  /** Called for a goal that succeeded. */
  onResult?(result: Result): Partial<Values<Outputs>>;
  /** Called for a goal that the server aborted. The leaf then fails. */
  onAborted?(result: Result): Partial<Values<Outputs>>;
  /** As a `Requirement`, with the last feedback. Without it, a result whose `success` field is false fails. */
  succeedIf?(result: Result, inputs: Values<Inputs>, feedback: Feedback | undefined): boolean | string;
}

const RULES: SpecRules = {
  action: "type",
  server: "text",
  resource: "text?",
  timeoutS: "seconds?",
  toGoal: "function",
  onFeedback: "function?",
  onResult: "function?",
  onAborted: "function?",
  succeedIf: "function?",
};
const SERVER_NAME = z.string().describe("The action's name");

/** Defines a leaf that sends one goal and follows it to its end. A halt cancels the goal. */
export function defineActionLeaf<
  Inputs extends Shape = Record<never, never>,
  Outputs extends Shape = Record<never, never>,
  Goal = Message,
  Feedback = Message,
  Result = Message,
>(spec: ActionLeafSpec<Inputs, Outputs, Goal, Feedback, Result>): LeafDefinition {
  checkSpec(spec, RULES);
  const { action } = spec;
  return defineHostedLeaf({
    ...spec,
    inputs: withNamePort(spec.inputs, "server_name", SERVER_NAME, spec.server),
    create(leaf) {
      leaf.action(action.type, leaf.literal("server_name") ?? spec.server, spec.resource);
      return function* (): Steps {
        const inputs = leaf.read();
        const client = leaf.action(action.type, inputs.server_name, spec.resource);
        const timeoutS = secondsFor(spec.timeoutS ?? Infinity, inputs);
        const goal = spec.toGoal(inputs, toStamp(leaf.nowS), leaf.robot);
        const ticket = client.send(parseOutgoing(action.goal, goal, "goal"));
        const readFeedback = feedbackReader(ticket, (message) => {
          if (spec.onFeedback) leaf.write(spec.onFeedback(parseMessage(action.feedback, message, "feedback")));
        });
        for (const startS = leaf.nowS; ticket.verdict === undefined; readFeedback()) {
          if (leaf.nowS - startS >= timeoutS) return timedOut(`${client.name} did not finish`, timeoutS);
          yield;
        }
        if (ticket.verdict.status === "aborted" && spec.onAborted) {
          leaf.write(spec.onAborted(parseMessage(action.result, ticket.verdict.result, "result")));
        }
        if (ticket.verdict.status !== "succeeded") return endingOf(client.name, ticket.verdict, action.errorNames);
        const result = parseMessage(action.result, ticket.verdict.result, "result");
        if (spec.onResult) leaf.write(spec.onResult(result));
        const feedback = ticket.feedback && parseMessage(action.feedback, ticket.feedback, "feedback");
        return judgeAnswer(
          client.name,
          ticket.verdict.result,
          spec.succeedIf && (spec.succeedIf(result, inputs, feedback) ?? false),
        );
      };
    },
  });
}

/** A function to call on each tick, which passes on the newest feedback if there is any since the last call. */
export function feedbackReader(ticket: Ticket, onFeedback: (feedback: Message) => void): () => void {
  let seen: Message | undefined;
  return () => {
    if (ticket.feedback === undefined || ticket.feedback === seen) return;
    seen = ticket.feedback;
    onFeedback(seen);
  };
}

/** What a goal's end means for its leaf. */
export function endingOf(server: string, verdict: Verdict, errorNames?: ActionType["errorNames"]): Ending {
  switch (verdict.status) {
    case "succeeded":
      return "SUCCESS";
    case "failed":
      return verdict.trouble;
    case "aborted":
      return { code: "ABORTED", message: `${server} aborted the goal${serverSaid(verdict.result, errorNames)}.` };
    case "canceled":
      return { code: "CANCELED", message: `The goal on ${server} was cancelled, and not by this node.` };
  }
}
