import type { Message, MessageSchema } from "./message.js";
import type { QosSettings } from "./qos.js";

/** A goal's UUID as 32 lower-case hex digits. */
export type GoalId = string;

export type TerminalStatus = "succeeded" | "canceled" | "aborted";
export type GoalStatus = "unknown" | "accepted" | "executing" | "canceling" | TerminalStatus;

/** How often `watchdog` is delivered, on the steady clock, unless a `Pace` says otherwise. */
export const WATCHDOG_PERIOD_MS = 50;

/** How long the node can do without each timer, from now. A transport may deliver them sooner. */
export interface Pace {
  /** In place of the period that `start` was given. */
  readonly tickPeriodMs: number;
  /** In ROS time, and `Infinity` for no tick. At 0 it comes as soon as the tick rate allows. */
  readonly tickInMs: number;
  readonly watchdogInMs: number;
}

/** Every name in an endpoint, a command or an event is one that `Transport.resolve` returned. */
export type Endpoint =
  | { readonly kind: "actionClient" | "actionServer"; readonly name: string; readonly type: string }
  | { readonly kind: "serviceClient" | "serviceServer"; readonly name: string; readonly type: string }
  | {
      readonly kind: "publisher";
      readonly name: string;
      readonly type: string;
      readonly latched: boolean;
      /** A user's choices, which win over `latched`. The parameters `qos_overrides.*` win over both. */
      readonly qosSettings?: QosSettings | undefined;
    }
  | {
      readonly kind: "subscription";
      readonly name: string;
      readonly type: string;
      /** `match` hears every kind of publisher: best-effort, reliable or latched, whenever it appears. */
      readonly qos: "reliable" | "latched" | "match";
      /** A user's choices, which win over `qos`. The parameters `qos_overrides.*` win over both. */
      readonly qosSettings?: QosSettings | undefined;
      /**
       * `latest` delivers only the newest message, just before the next `tick`. `every` wins if both are open.
       * `tf` is for `/tf`: its messages may wait for the next `tick` or `goalRequested`, be joined into one, and be
       * thinned to ten a second for each set of frames.
       */
      readonly delivery: "every" | "latest" | "tf";
    };

export type Command =
  | { readonly kind: "sendGoal"; readonly server: string; readonly goalId: GoalId; readonly goal: Message }
  | { readonly kind: "requestResult"; readonly server: string; readonly goalId: GoalId }
  /** Needs only a watched action, not its type. */
  | { readonly kind: "cancelGoal"; readonly server: string; readonly goalId: GoalId; readonly requestId: number }
  /** Starts `server` and `goalStatuses` events for an action of any type. An action client is always watched. */
  | { readonly kind: "watchAction"; readonly server: string }
  /** Starts `subscribers` events for a topic, where the graph knows types. */
  | { readonly kind: "watchSubscribers"; readonly topic: string }
  | { readonly kind: "callService"; readonly server: string; readonly requestId: number; readonly request: Message }
  | { readonly kind: "publish"; readonly topic: string; readonly message: Message }
  /** `isReport` marks an answer that only tells of the node, and so is no decision for a replay to compare. */
  | { readonly kind: "respond"; readonly requestId: number; readonly response: Message; readonly isReport?: true }
  | { readonly kind: "acceptGoal"; readonly goalId: GoalId; readonly accepted: boolean }
  | { readonly kind: "sendFeedback"; readonly goalId: GoalId; readonly feedback: Message }
  | { readonly kind: "finishGoal"; readonly goalId: GoalId; readonly status: TerminalStatus; readonly result: Message };

export type RosEvent =
  /** The ROS timer. Under simulated time there is none before the first `/clock` message or during a pause. */
  | { readonly kind: "tick" }
  | { readonly kind: "watchdog" }
  /**
   * An action or service server came or went, or an action has another set of status publishers (`instances`),
   * which is how a restart shows. A server is down until told otherwise. A change that is already visible is
   * delivered before any `goalReply` from that server.
   */
  | { readonly kind: "server"; readonly server: string; readonly up: boolean; readonly instances: readonly string[] }
  | { readonly kind: "goalReply"; readonly server: string; readonly goalId: GoalId; readonly accepted: boolean }
  /** Only for goals that this process sent. It can come before the reply and after the result. */
  | { readonly kind: "feedback"; readonly server: string; readonly goalId: GoalId; readonly feedback: Message }
  /** `unknown` means that the server does not hold the goal. */
  | {
      readonly kind: "result";
      readonly server: string;
      readonly goalId: GoalId;
      readonly status: TerminalStatus | "unknown";
      readonly result: Message;
    }
  /** `canceling` only if the id was in the reply's `goals_canceling`; a plain 0 without it is `rejected`. */
  | {
      readonly kind: "cancelReply";
      readonly server: string;
      readonly goalId: GoalId;
      readonly requestId: number;
      readonly answer: "canceling" | "rejected" | "unknown" | "terminated";
    }
  /** Any client's goals: every live one, and each ended one once, so that its size ignores the server's history. */
  | {
      readonly kind: "goalStatuses";
      readonly server: string;
      readonly goals: readonly { readonly goalId: GoalId; readonly status: GoalStatus }[];
    }
  /** The types with which a watched topic is subscribed to, at first and whenever they change. */
  | { readonly kind: "subscribers"; readonly topic: string; readonly types: readonly string[] }
  /** Every action on the graph, whenever that list changes. */
  | { readonly kind: "actionsListed"; readonly servers: readonly string[] }
  | {
      readonly kind: "message";
      readonly topic: string;
      readonly message: Message;
      /** The ROS time for which it was held back, unless that was negligible. */
      readonly ageMs?: number;
      /** With `every`: a latched message that was published before the subscription was opened. */
      readonly stored?: true;
    }
  | { readonly kind: "response"; readonly requestId: number; readonly response: Message }
  /** A call to a service that this node serves. `respond` answers it, however much later. */
  | { readonly kind: "request"; readonly service: string; readonly requestId: number; readonly request: Message }
  /** A goal for an action that this node serves. `acceptGoal` answers it. */
  | { readonly kind: "goalRequested"; readonly action: string; readonly goalId: GoalId; readonly goal: Message }
  /** The cancel has been accepted; `finishGoal` ends the goal. */
  | { readonly kind: "cancelRequested"; readonly action: string; readonly goalId: GoalId }
  /** The command never left, for example because a field is misspelt or of the wrong type. */
  | { readonly kind: "sendFailed"; readonly command: Command; readonly reason: string };

/** One reading of both clocks: ROS time for behaviour, steady time for the protocol. */
export interface Clocks {
  readonly rosNs: bigint;
  readonly steadyMs: number;
}

/** Thrown by `Transport.open` and `resolve`. Its message names the type or the name, and the fix. */
export class EndpointError extends Error {}

/** A node on a ROS graph. No handle or promise crosses it, and it holds no policy. */
export interface Transport {
  /** With its namespace, as in `/robot1/bt_bridge`. */
  readonly nodeName: string;
  /** Expands `~` and the namespace, and applies remappings. */
  resolve(name: string): string;
  /** The fields of a message, or of one part of a service or action. Undefined if the type is not known here. */
  describe(type: string): MessageSchema | undefined;
  /** Opens what is not open yet, before or after `start`. */
  open(endpoints: readonly Endpoint[]): void;
  start(tickPeriodMs: number, deliver: (event: RosEvent) => void): void;
  /** Never throws, and never delivers an event before it returns. */
  send(command: Command): void;
  /** Says that nobody waits any longer for the response to a call. */
  abandon?(requestId: number): void;
  /** Holds until the next call, or until that timer has been delivered. */
  pace(pace: Pace): void;
  /** Of an open publisher. The answer is not recorded, so it may decide only whether a report is worth making. */
  hasSubscribers(topic: string): boolean;
  now(): Clocks;
  /** Gives the last messages a moment to leave. Nothing is delivered after the call. */
  close(): Promise<void>;
}
