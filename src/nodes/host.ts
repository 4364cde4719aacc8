import type { GoalRequest, Ticket } from "../goals/ledger-entry.js";
import type { Call } from "../goals/service-calls.js";
import type { Message, MessageSchema } from "../ros/message.js";
import type { QosSettings } from "../ros/qos.js";
import type { Endpoint } from "../ros/transport.js";

/** The newest message of a topic. */
export interface Heard {
  readonly message: Message;
  /** When it came, on `nowS`. Minus infinity once simulated time has jumped back. */
  readonly receivedS: number;
  /** On `monotonicS`: its stamp or its arrival, whichever is earlier. Minus infinity once simulated time has jumped back. */
  readonly measuredS: number;
}

/** The parameters that leaves can read. */
export interface RobotSettings {
  readonly globalFrame: string;
  readonly robotBaseFrame: string;
  readonly odomTopic: string;
  readonly goalUpdaterTopic: string;
  readonly goalsUpdaterTopic: string;
  readonly goalReachedTolM: number;
  readonly acceptTimeoutS: number;
}

export type LogLevel = "info" | "warn" | "error";

export interface TopicReader {
  readonly name: string;
  readonly latest: Heard | undefined;
}

/** `isStored` marks a latched message from before the subscription. */
export type Listener = (message: Message, isStored: boolean) => void;

export interface SubscriptionOptions {
  /** Unless given, it hears best-effort, reliable and latched publishers alike. */
  readonly qos?: Extract<Endpoint, { kind: "subscription" }>["qos"] | QosSettings | undefined;
  /**
   * `latest` takes only the newest message before each tick, and is the default unless `qos` is `latched`. Such a message
   * causes no tick: reading `TopicReader.latest` is what asks for the next one.
   */
  readonly delivery?: "latest" | "every";
  /** Called for each message that is taken, between ticks and between runs too. */
  readonly onMessage?: Listener;
}

/** Makes state that many nodes share and that outlives runs, such as the TF buffer. It is called once. */
export type SharedState<State> = (context: SharedContext) => State;

/** What shared state is made with. */
export interface SharedContext {
  /** The node's parameters. */
  readonly robot: RobotSettings;
  /** ROS time in seconds, for stamps. It stands still during a tick, and can step back between two. */
  readonly nowS: number;
  /** Follows `nowS`, but never steps back. For ages, and any duration that outlives a run. */
  readonly monotonicS: number;
  log(level: LogLevel, message: string): void;
  /** The fields of an installed type, such as `nav2_msgs/action/Spin_Goal`. */
  describe(type: string): MessageSchema | undefined;
  /** The one state that this function makes. */
  shared<State>(create: SharedState<State>): State;
  /** Holds runs back, for the first seconds after a load, while `missing` names something. */
  waitFor(missing: () => string | undefined): void;
  subscribe(type: string, name: string, options?: SubscriptionOptions): TopicReader;
  /** The types with which a topic is subscribed to. The first call starts the search, and until that answers it is undefined. */
  subscriberTypes(name: string): readonly string[] | undefined;
  /** Offers a service, for as long as the process lives. */
  serve(type: string, name: string, respond: (request: Message) => Message): void;
  /** Hears when simulated time jumps back, which makes every stamp so far meaningless. */
  onClockJump(listener: () => void): void;
  /** Lets a replay start in the middle of a recording. `save` gives the state as plain data, and `restore` takes it back. */
  checkpoint<State>(name: string, save: () => State, restore: (saved: State) => void): void;
}

/** What the runtime gives to nodes. Nothing here blocks, and nothing leaves before the tick is over. */
export interface LeafHost extends SharedContext {
  /** What has happened since this steady time is not in `state_file` yet. */
  readonly unsavedFromMs: number;
  readonly steadyMs: number;
  /** Between 0 and 1, and the same again in a replay. */
  random(): number;
  /** Opens an endpoint by the name that a user wrote, and returns its full name. Throws an `EndpointError`. */
  open(endpoint: Endpoint): string;
  shared<State>(create: (host: LeafHost) => State): State;
  /** For shared state: hears every message of an open subscription. */
  listen(topic: string, listener: Listener): void;
  latest(topic: string): Heard | undefined;
  publish(topic: string, message: Message): void;
  requestGoal(request: GoalRequest): Ticket;
  releaseGoal(ticket: Ticket): void;
  /** Cancels the goals that any of this node's leaves have on a server. They end with `CANCELED`, naming `by`. */
  cancelGoals(server: string, by: string): void;
  call(server: string, request: Message): Call;
  /** Stops waiting. A request that has not left never will, unless it `mustLeave`. */
  dropCall(call: Call, mustLeave?: boolean): void;
}
