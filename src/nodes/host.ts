import type { GoalRequest, Ticket } from "../goals/ledger-entry.js";
import type { Call } from "../goals/service-calls.js";
import type { Message, MessageSchema } from "../ros/message.js";
import type { Endpoint } from "../ros/transport.js";

/** The newest message of a topic. */
export interface Heard {
  readonly message: Message;
  /** ROS seconds. Minus infinity once the clock has jumped back. */
  readonly receivedS: number;
}

/** The parameters that leaves can read. */
export interface RobotSettings {
  readonly globalFrame: string;
  readonly robotBaseFrame: string;
  readonly odomTopic: string;
  readonly goalUpdaterTopic: string;
}

/** Makes state that many leaves share and that outlives runs, such as the TF buffer. It is called once. */
export type SharedState<State> = (host: LeafHost) => State;

/** What the runtime gives to leaves. Nothing here blocks, and nothing leaves before the tick is over. */
export interface LeafHost {
  readonly robot: RobotSettings;
  /** ROS seconds, frozen during a tick. */
  readonly nowS: number;
  readonly steadyMs: number;
  /** Between 0 and 1, and the same again in a replay. */
  random(): number;
  describe(type: string): MessageSchema | undefined;
  /** Opens an endpoint by the name that a user wrote, and returns its full name. Throws an `EndpointError`. */
  open(endpoint: Endpoint): string;
  /** Holds runs back, for the first seconds after a load, while `missing` names something. */
  waitFor(missing: () => string | undefined): void;
  shared<State>(create: SharedState<State>): State;
  /** For shared state: hears every message of an open subscription. */
  listen(topic: string, listener: (message: Message) => void): void;
  /** For shared state: hears when simulated time jumps back, which makes every stamp so far meaningless. */
  onClockJump(listener: () => void): void;
  latest(topic: string): Heard | undefined;
  publish(topic: string, message: Message): void;
  requestGoal(request: GoalRequest): Ticket;
  releaseGoal(ticket: Ticket): void;
  /** Cancels the goals that any of this node's leaves have on a server. They end with `CANCELED`, naming `by`. */
  cancelGoals(server: string, by: string): void;
  call(server: string, request: Message): Call;
  dropCall(call: Call): void;
}
