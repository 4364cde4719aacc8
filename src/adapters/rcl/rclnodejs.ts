// What this adapter uses of rclnodejs 2.2.0. Most of it is private, which is why the version is pinned. Its public
// classes stall for 300 ms on a long path, drop misspelt fields, and keep every unanswered request for ever.

/** An rcl object. It is finalised on `release`, or when it is garbage collected. */
export interface Handle {
  release(): void;
  readonly properties?: { readonly isGoalExpired?: boolean };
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
  init(context: Handle, argv: readonly string[]): void;
  getParameterOverrides(context: Handle): readonly ParameterSection[] | undefined;
  resolveName(node: Handle, name: string, onlyExpand: boolean, isService: boolean): string;
  getPublishersInfoByTopic(node: Handle, topic: string, noMangle: boolean): readonly PublisherInfo[];
  actionGetNamesAndTypes(node: Handle): readonly { readonly name: string }[];
  getNodeLoggerName(node: Handle): string;
  serialize(...call: [...TypeName, struct: Buffer]): Buffer;
  deserialize(...call: [...TypeName, bytes: Buffer, struct: Buffer]): void;

  createGuardCondition(context: Handle): Handle;
  triggerGuardCondition(guard: Handle): void;
  createClock(clockType: number): Handle;
  clockGetNow(clock: Handle): bigint;
  createTimePoint(nanoseconds: bigint, clockType: number): Handle;
  setRosTimeOverrideIsEnabled(clock: Handle, enabled: boolean): void;
  setRosTimeOverride(clock: Handle, time: Handle): void;
  createTimer(clock: Handle, context: Handle, periodNs: bigint, autostart: boolean): Handle;
  timerGetTimeUntilNextCall(timer: Handle): bigint;
  isTimerReady(timer: Handle): boolean;
  callTimer(timer: Handle): void;

  createPublisher(...call: [node: Handle, ...TypeName, topic: string, qos: Qos]): Handle;
  publish(publisher: Handle, struct: Buffer): void;
  createSubscription(...call: [node: Handle, ...TypeName, topic: string, options: { qos: Qos }]): Handle;
  getSubscriptionTopic(subscription: Handle): string;
  rclTakeWithInfo: Take<MessageInfo>;

  createClient(node: Handle, service: string, type: string, pkg: string, qos: Qos): Handle;
  serviceServerIsAvailable(node: Handle, client: Handle): boolean;
  sendRequest: Request;
  rclTakeResponse: Take<number>;
  createService(node: Handle, service: string, type: string, pkg: string, qos: Qos): Handle;
  rclTakeRequest(service: Handle, node: Handle, struct: Buffer): Handle | undefined;
  sendResponse(service: Handle, struct: Buffer, header: Handle): void;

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

export interface Context {
  readonly handle: Handle;
  shutdown(): void;
}

/** The lists from which the addon builds its wait set. */
export type WaitList =
  "_subscriptions" | "_clients" | "_services" | "_timers" | "_guards" | "_actionClients" | "_actionServers";

export interface Node extends Record<WaitList, { readonly _handle: Handle }[]> {
  readonly handle: Handle;
  readonly spinning: boolean;
  readonly _timeSource: { detachNode(): void };
  /** The addon calls this with whatever is ready. An exception that leaves it aborts the process. */
  execute(ready: readonly Handle[]): void;
  syncHandles(): void;
  spin(timeoutMs: number): void;
  stop(): void;
  getFullyQualifiedName(): string;
  hasParameter(name: string): boolean;
  undeclareParameter(name: string): void;
  declareParameters(parameters: readonly object[], descriptors: readonly object[]): void;
}

export interface Rclnodejs {
  readonly addon: Addon;
  readonly Context: new () => Context;
  readonly Node: new (name: string, namespace: string, context: Context, options: { enableRosout: boolean }) => Node;
  readonly Parameter: new (name: string, type: number, value: unknown) => object;
  readonly ParameterDescriptor: new (name: string, type: number, description: string, readOnly: boolean) => object;
}
