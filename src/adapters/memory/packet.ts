import type { Message } from "../../ros/message.js";
import type { StatusList } from "../../ros/status-digest.js";
import type { GoalId, RosEvent, TerminalStatus } from "../../ros/transport.js";

export type CancelAnswer = Extract<RosEvent, { kind: "cancelReply" }>["answer"];

/** What travels between two nodes. `name` is the action, the service or the topic. */
export type Payload = { readonly name: string } & (
  | { readonly kind: "discovery"; readonly serves: "action" | "service"; readonly up: boolean }
  | { readonly kind: "goal"; readonly goalId: GoalId; readonly goal: Message }
  | { readonly kind: "goalReply"; readonly goalId: GoalId; readonly accepted: boolean }
  | { readonly kind: "resultRequest"; readonly goalId: GoalId }
  | {
      readonly kind: "result";
      readonly goalId: GoalId;
      readonly status: TerminalStatus | "unknown";
      readonly result: Message;
    }
  | { readonly kind: "cancel"; readonly goalId: GoalId; readonly requestId: number }
  | { readonly kind: "cancelReply"; readonly goalId: GoalId; readonly requestId: number; readonly answer: CancelAnswer }
  | { readonly kind: "feedback"; readonly goalId: GoalId; readonly feedback: Message }
  | { readonly kind: "status"; readonly goals: StatusList }
  | { readonly kind: "message"; readonly message: Message; readonly stored?: true }
  | { readonly kind: "request"; readonly requestId: number; readonly request: Message }
  | { readonly kind: "response"; readonly requestId: number; readonly response: Message }
);

export type PayloadOf<Kind extends Payload["kind"]> = Extract<Payload, { kind: Kind }>;

/** A payload with the full names of its two nodes. */
export type Packet = Payload & { readonly from: string; readonly to: string };

/**
 * Decides each packet's fate: a delay in steady milliseconds, `"drop"`, or undefined for the usual 1 ms.
 * As in DDS, packets of one kind and name between two nodes keep their order, and dropped discovery is tried again.
 */
export type PacketRoute = (packet: Packet) => number | "drop" | undefined;

/** A node, as the network sees it. */
export interface Peer {
  readonly nodeName: string;
  /** Differs between a node and its restart. */
  readonly instance: string;
  receive(payload: Payload, from: Peer): void;
}
