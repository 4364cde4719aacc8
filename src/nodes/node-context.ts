import type { NodeState } from "../engine/status.js";
import type { TfBuffer as WholeBuffer } from "../geometry/tf-buffer.js";
import type { Message } from "../ros/message.js";
import type { QosSettings } from "../ros/qos.js";
import type { ActionClient } from "./action-client.js";
import type { SharedContext, SubscriptionOptions, TopicReader } from "./host.js";
import type { Inbox } from "./inbox.js";
import type { None, Shape, Values } from "./leaf.js";
import type { ServiceClient } from "./service-client.js";

export type TfBuffer = Pick<WholeBuffer, "robotPose" | "toGlobal" | "lookup">;

/**
 * One node's ports, memory and way to ROS, the same for leaves, decorators and controls. Whenever the node ends, is
 * halted or throws, every goal that it sent is released to the ledger, so it has no cancel code of its own.
 */
export interface NodeContext<Inputs extends Shape = Shape, Outputs extends Shape = Shape, Memory extends object = None>
  extends Omit<SharedContext, "subscribe" | "serve" | "onClockJump" | "checkpoint"> {
  /** This node's copy of the declared `memory`. It lasts for the run, through halts, a pause and a restart. */
  readonly memory: Memory;
  /** The last result, or IDLE if the parent has reset the node since. */
  readonly state: NodeState;
  /** Whether a leaf that was running at a pause or a crash is being started again. */
  readonly isResumed: boolean;
  /** The `elapsedS` at which a leaf started. A resume keeps it, so a deadline that counts from it holds. */
  readonly startedS: number;
  /** Whether a reactive node above is asking again while another of its branches runs, which RUNNING would halt. */
  readonly guardsRunningWork: boolean;

  /** Seconds that the run has lasted, for every duration. They follow ROS time, but never back, nor through a pause. */
  readonly elapsedS: number;
  /** Says when the node next needs a tick if no input or key changes. A tick without it asks for the next one. */
  wakeAt(elapsedS: number): void;
  /** Whether that time has come. If not, it calls `wakeAt`. */
  isDue(elapsedS: number): boolean;
  /** Call it once, when the tree is built. It hears that the run is paused while this node runs, and may switch things off. */
  onPause(listener: () => void): void;
  /** Call it once, when the tree is built. It hears that a pause is over, which is the time to drop old readings. */
  onResume(listener: () => void): void;
  /** Between 0 and 1, and the same again in a replay. */
  random(): number;

  /** Every input. One that has no value or the wrong type fails a leaf with `BAD_INPUT`, and else ends the run. */
  read(): Values<Inputs>;
  /** One input, or undefined where `read` would fail. */
  tryRead<Name extends keyof Inputs & string>(name: Name): Values<Inputs>[Name] | undefined;
  /** A key that no port names. List it in `impliedReads` if the tree must write it. */
  readKey(key: string): unknown;
  write(outputs: Partial<Values<Outputs>>): void;
  /** An input that is fixed in the XML or by its default, and so known at load. */
  literal<Name extends keyof Inputs & string>(name: Name): Values<Inputs>[Name] | undefined;
  /** Whether the XML gives this port. */
  has(name: (keyof Inputs | keyof Outputs) & string): boolean;

  /** Two goals with the same `resource` never run at once. */
  action(type: string, name: string, resource?: string): ActionClient;
  service(type: string, name: string): ServiceClient;
  /** Runs wait a little for this topic's first message, unless `wait` is false. */
  topic(type: string, name: string, options?: Pick<SubscriptionOptions, "qos"> & Waiting): TopicReader;
  /** Every message of a topic, for this node alone. A latched one from before the subscription is left out. */
  inbox(type: string, name: string, options?: Pick<SubscriptionOptions, "qos">): Inbox;
  publisher(type: string, name: string, latched?: boolean, qos?: QosSettings): (message: Message) => void;
  /** Runs wait a little for the robot's pose, unless `wait` is false. */
  tf(options?: Waiting): TfBuffer;
}

interface Waiting {
  readonly wait?: boolean;
}
