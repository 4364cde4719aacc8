import { z } from "zod";
import { noAccept } from "../../goals/failure-reason.js";
import type { Ticket, Verdict } from "../../goals/ledger-entry.js";
import { endingOf, feedbackReader } from "../../nodes/action-leaf.js";
import { defineHostedLeaf, type LeafDefinition } from "../../nodes/define-leaf.js";
import type { LeafHost } from "../../nodes/host.js";
import type { Ending, HostedLeaf, Shape, Steps, Values } from "../../nodes/leaf.js";
import type { Message } from "../../ros/message.js";
import { NAV2_ERRORS } from "../releases.js";
import { answerLimitMs, givenFields, recoveryCountPorts, serverTimeoutPort } from "./common-ports.js";

interface Nav2ActionSpec<Inputs extends Shape> {
  readonly id: string;
  readonly description: string;
  readonly type: string;
  readonly server: string;
  readonly resource?: string;
  readonly inputs: Inputs;
  readonly outputs?: Shape;
  toGoal(inputs: Values<Inputs>, host: LeafHost): Message;
  /**
   * Asked on every tick, and once more when the goal has succeeded. A goal that it gives takes the place of the one
   * sent, with no cancel before it.
   */
  update?(sent: Message, wanted: Message, hasSucceeded: boolean): Message | undefined;
  isRecovery?(inputs: Values<Inputs>): boolean;
  onFeedback?(feedback: Message): Message;
  /** The outputs at the end. There is no result after a failure or a halt. */
  onEnd?(result: Message | undefined): Message;
}

const errorPorts = {
  error_code_id: z.int().describe("The server's error code, or 0"),
  error_msg: z.string().describe("Why it failed, or empty"),
};

/** Defines a leaf with the ports and the habits that all of Nav2's action leaves share. */
export function defineNav2Action<Inputs extends Shape>(spec: Nav2ActionSpec<Inputs>): LeafDefinition {
  const counted = spec.isRecovery && recoveryCountPorts;
  const server_name = z.string().min(1).default(spec.server).describe("The action's name");
  return defineHostedLeaf<Shape, Shape>({
    id: spec.id,
    description: spec.description,
    inputs: { ...spec.inputs, server_name, server_timeout: serverTimeoutPort, ...counted },
    outputs: { ...spec.outputs, ...errorPorts, ...counted },
    create(leaf) {
      leaf.action(spec.type, String(leaf.literal("server_name") ?? spec.server), spec.resource);
      return () => runGoal(spec, leaf);
    },
  });
}

type SharedInputs = { server_name: string; server_timeout?: number; number_recoveries?: number };

function* runGoal<Inputs extends Shape>(spec: Nav2ActionSpec<Inputs>, leaf: HostedLeaf<Shape, Shape>): Steps {
  const { host } = leaf;
  const read = (): Values<Inputs> & SharedInputs => leaf.read() as Values<Inputs> & SharedInputs;
  const inputs = read();
  const client = leaf.action(spec.type, inputs.server_name, spec.resource);
  const limitMs = answerLimitMs(inputs.server_timeout);
  const follow = (ticket: Ticket): (() => void) =>
    feedbackReader(ticket, (feedback) => leaf.write(spec.onFeedback?.(feedback) ?? {}));
  if (spec.isRecovery?.(inputs)) leaf.write({ number_recoveries: (inputs.number_recoveries ?? 0) + 1 });

  let sent = givenFields(spec.toGoal(inputs, host));
  let ticket = client.send(sent);
  let readFeedback = follow(ticket);
  let verdict: Verdict | undefined;
  try {
    while (verdict === undefined) {
      yield;
      readFeedback();
      verdict = ticket.verdict;
      const { state, sinceMs } = ticket.goal;
      if (state === "sent" && host.steadyMs - sinceMs >= limitMs) {
        verdict = { status: "failed", trouble: noAccept(client.name, limitMs) };
      }
      // One update is in flight at a time, and the latest wins.
      const hasSucceeded = verdict?.status === "succeeded";
      if (state !== "active" && !hasSucceeded) continue;
      const update = spec.update?.(sent, givenFields(spec.toGoal(read(), host)), hasSucceeded);
      if (update === undefined) continue;
      verdict = undefined;
      sent = update;
      ticket = client.send(update, ticket);
      readFeedback = follow(ticket);
    }
  } finally {
    leaf.write(spec.onEnd?.(verdict?.status === "succeeded" ? verdict.result : undefined) ?? {});
    if (verdict === undefined) leaf.write({ error_code_id: 0, error_msg: "" });
  }
  const ending = nav2Ending(client.name, verdict);
  leaf.write({ error_code_id: errorCodeOf(verdict), error_msg: ending === "SUCCESS" ? "" : ending.message });
  return ending;
}

/** As in Nav2, a goal that the tree's own CancelControl ends is a success. One that a stranger cancels is not. */
function nav2Ending(server: string, verdict: Verdict): Ending {
  if (verdict.status === "failed" && verdict.trouble.code === "CANCELED") return "SUCCESS";
  return endingOf(server, verdict, NAV2_ERRORS);
}

/** Only the server has codes to give. Where it gave none, an earlier failure's must not be read as this one's. */
function errorCodeOf(verdict: Verdict): number {
  return verdict.status === "aborted" ? Number(verdict.result.error_code ?? 0) : 0;
}
