// What this adapter uses of rclnodejs 2.2.0: its native addon alone. That is private, which is why the version is
// pinned. Its public classes stall for 300 ms on a long path, drop misspelt fields, and keep every unanswered request.

/** An rcl object. It is finalised on `release`, or when it is garbage collected. */
export interface Handle {
  release(): void;
  /** What the executor last found ready in an action's client or server. */
  readonly properties?: {
    readonly [Name in
      | "isGoalExpired"
      | `is${"Status" | "Feedback" | `${"Goal" | "Cancel" | "Result"}Response`}Ready`]?: boolean;
  };
}

export interface Qos {
  readonly history: number;
  readonly depth: number;
  readonly reliability: number;
  readonly durability: number;
  readonly liveliness: number;
  readonly avoidRosNameSpaceConventions: boolean;
}

export interface PublisherInfo {
  readonly endpoint_gid: readonly number[];
  readonly qos_profile: Pick<Qos, "reliability" | "durability">;
}

export interface MessageInfo {
  readonly publisher_gid: Buffer;
  readonly source_timestamp: bigint;
  /** By the system's clock. Cyclone DDS gives the time of the take instead, and its older releases give zero. */
  readonly received_timestamp: bigint;
  /** Not positive where the middleware has none. */
  readonly publication_sequence_number: bigint;
}

export interface ParameterSection {
  readonly name: string;
  readonly parameters: readonly { readonly name: string; readonly value?: unknown }[];
}

/** Package, then `msg`, `srv` or `action`, then name. */
export type TypeName = readonly [string, string, string];

type ActionQos = readonly [goal: Qos, result: Qos, cancel: Qos, feedback: Qos, status: Qos];
/** Each fills `struct`, and returns undefined when nothing was waiting. */
type Take<Taken> = (entity: Handle, struct: Buffer) => Taken | undefined;
/** Returns the request's sequence number. */
type Request = (client: Handle, struct: Buffer) => number;
type Reply = (server: Handle, header: Handle, struct: Buffer) => void;

/** The native addon: thin bindings of rcl. A `struct` is a message in its C layout. */
export interface Addon {
  readonly ShadowNode: new () => Executor;
  readonly ref: { hexAddress(memory: Buffer, offset: number): string };
  /** Frees the pointer that is stored at that offset from the address. */
  freeMemeoryAtOffset(hexAddress: string, offset: number): void;
  createContext(): Handle;
  init(context: Handle, argv: readonly string[]): void;
  shutdown(context: Handle): void;
  createNode(name: string, namespace: string, context: Handle, argv: readonly string[], useGlobalArgv: boolean): Handle;
  getFullyQualifiedName(node: Handle): string;
  getParameterOverrides(context: Handle): readonly ParameterSection[] | undefined;
  resolveName(node: Handle, name: string, onlyExpand: boolean, isService: boolean): string;
  getPublishersInfoByTopic(node: Handle, topic: string, noMangle: boolean): readonly PublisherInfo[];
  actionGetNamesAndTypes(node: Handle): readonly { readonly name: string }[];
  getNodeLoggerName(node: Handle): string;
  getLoggerEffectiveLevel(logger: string): number;
  serialize(...call: [...TypeName, struct: Buffer]): Buffer;
  deserialize(...call: [...TypeName, bytes: Buffer, struct: Buffer]): void;

  createGuardCondition(context: Handle): Handle;
  triggerGuardCondition(guard: Handle): void;
  createClock(clockType: number): Handle;
  clockGetNow(clock: Handle): bigint;
  createTimePoint(nanoseconds: bigint, clockType: number): Handle;
  setRosTimeOverrideIsEnabled(clock: Handle, enabled: boolean): void;
  setRosTimeOverride(clock: Handle, time: Handle): void;

  createPublisher(...call: [node: Handle, ...TypeName, topic: string, qos: Qos]): Handle;
  publishRawMessage(publisher: Handle, cdr: Buffer): void;
  getSubscriptionsInfoByTopic(node: Handle, topic: string, noMangle: boolean): readonly { topic_type: string }[];
  getSubscriptionCount(publisher: Handle): number;
  createSubscription(...call: [node: Handle, ...TypeName, topic: string, options: { qos: Qos }]): Handle;
  getSubscriptionTopic(subscription: Handle): string;
  getPublisherCount(subscription: Handle): number;
  rclTakeWithInfo: Take<MessageInfo>;
  rclTakeRaw(subscription: Handle): Buffer | undefined;

  createClient(node: Handle, service: string, type: string, pkg: string, qos: Qos): Handle;
  serviceServerIsAvailable(node: Handle, client: Handle): boolean;
  sendRequest: Request;
  rclTakeResponse: Take<number>;
  createService(node: Handle, service: string, type: string, pkg: string, qos: Qos): Handle;
  rclTakeRequest(service: Handle, node: Handle, struct: Buffer): Handle | undefined;
  sendResponse(service: Handle, struct: Buffer, header: Handle): void;
  initTypeDescriptionService?(node: Handle): Handle;
  /** Fills in the response to a request for a type's description. */
  handleRequest(node: Handle, request: Buffer, response: Buffer): void;

  actionCreateClient(...call: [node: Handle, action: string, type: string, pkg: string, ...ActionQos]): Handle;
  actionServerIsAvailable(node: Handle, client: Handle): boolean;
  actionSendGoalRequest: Request;
  actionSendResultRequest: Request;
  actionTakeGoalResponse: Take<number>;
  actionTakeResultResponse: Take<number>;
  actionTakeCancelResponse: Take<number>;
  actionTakeFeedback: Take<true>;
  actionTakeStatus: Take<true>;

  actionCreateServer(
    ...call: [node: Handle, clock: Handle, action: string, type: string, pkg: string, ...ActionQos, keepSec: number]
  ): Handle;
  actionTakeGoalRequest: Take<Handle>;
  actionTakeCancelRequest: Take<Handle>;
  actionTakeResultRequest: Take<Handle>;
  actionSendGoalResponse: Reply;
  actionSendCancelResponse: Reply;
  actionSendResultResponse: Reply;
  actionAcceptNewGoal(server: Handle, goalInfo: Buffer): Handle;
  actionUpdateGoalState(goal: Handle, event: number): void;
  /** The returned handle owns the memory that `response` then points to. */
  actionProcessCancelRequest(server: Handle, request: Buffer, response: Buffer): Handle;
  actionPublishFeedback(server: Handle, struct: Buffer): void;
  actionPublishStatus(server: Handle): void;
  actionNotifyGoalDone(server: Handle): void;
  actionExpireGoals(server: Handle, capacity: number, goalInfos: Buffer): number;
}

/** The lists from which the addon builds its wait set. */
export const WAIT_LISTS = [
  "_subscriptions",
  "_clients",
  "_services",
  "_timers",
  "_guards",
  "_events",
  "_actionClients",
  "_actionServers",
] as const;

export type WaitList = (typeof WAIT_LISTS)[number];

/** A thread that waits on the handles of these lists. */
export interface Executor extends Record<WaitList, { readonly _handle: Handle }[]> {
  /** The addon calls this with whatever is ready. An exception that leaves it aborts the process. */
  execute(ready: readonly Handle[]): void;
  syncHandles(): void;
  start(context: Handle, timeoutMs: number): void;
  stop(): void;
}
