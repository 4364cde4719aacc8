import type { Message } from "../../ros/message.js";
import type { RosEvent } from "../../ros/transport.js";
import type { Core, Part } from "../../runtime/part.js";

/** The ids of `lifecycle_msgs/State`. */
const STATES = {
  unconfigured: 1,
  inactive: 2,
  active: 3,
  finalized: 4,
  configuring: 10,
  cleaningup: 11,
  shuttingdown: 12,
  activating: 13,
  deactivating: 14,
} as const;

type State = keyof typeof STATES;

const TRANSITIONS = [
  { id: 1, label: "configure", from: "unconfigured", via: "configuring", to: "inactive" },
  { id: 2, label: "cleanup", from: "inactive", via: "cleaningup", to: "unconfigured" },
  { id: 3, label: "activate", from: "inactive", via: "activating", to: "active" },
  { id: 4, label: "deactivate", from: "active", via: "deactivating", to: "inactive" },
  { id: 5, label: "shutdown", from: "unconfigured", via: "shuttingdown", to: "finalized" },
  { id: 6, label: "shutdown", from: "inactive", via: "shuttingdown", to: "finalized" },
  { id: 7, label: "shutdown", from: "active", via: "shuttingdown", to: "finalized" },
] as const satisfies readonly { id: number; label: string; from: State; via: State; to: State }[];

type Transition = (typeof TRANSITIONS)[number];

/** The ids of `lifecycle_msgs/Transition` for a success. Each failure's is one more. */
const SUCCESS_IDS = { configuring: 10, cleaningup: 20, activating: 30, deactivating: 40, shuttingdown: 50 } as const;

/** What configuring, and entering and leaving the active state, take. */
export interface Activity {
  configure(): void;
  /** False refuses to activate. */
  prepare(): boolean;
  isReady(): boolean;
  stop(): void;
  hasStopped(): boolean;
}

/** The services of a managed node. Unlike rclnodejs's own, a transition here can wait, as deactivating must. */
export class Lifecycle implements Part {
  state: State = "unconfigured";
  readonly #core: Core;
  readonly #activity: Activity;
  readonly #queries = new Map<string, () => Message>();
  readonly #changeService: string;
  readonly #eventTopic: string;
  #pending: { readonly transition: Transition; readonly requestId: number | undefined } | undefined;
  #startsItself: boolean;

  constructor(core: Core, activity: Activity, startsItself: boolean) {
    const serve = (name: string, type: string): string =>
      core.link.open({ kind: "serviceServer", type: `lifecycle_msgs/srv/${type}`, name: `~/${name}` });
    const type = "lifecycle_msgs/msg/TransitionEvent";
    this.#core = core;
    this.#activity = activity;
    this.#startsItself = startsItself;
    this.#eventTopic = core.link.open({ kind: "publisher", type, name: "~/transition_event", latched: false });
    this.#changeService = serve("change_state", "ChangeState");
    this.#queries
      .set(serve("get_state", "GetState"), () => ({ current_state: stateMessage(this.state) }))
      .set(serve("get_available_states", "GetAvailableStates"), () => ({
        available_states: (Object.keys(STATES) as State[]).map(stateMessage),
      }))
      .set(serve("get_available_transitions", "GetAvailableTransitions"), () => transitionList(this.#available))
      .set(serve("get_transition_graph", "GetAvailableTransitions"), () => transitionList(TRANSITIONS));
    // No transition is pending then, since a run can wait only while the node is active.
    core.link.checkpoint(
      "lifecycle",
      () => this.state,
      (state) => {
        this.state = state;
        this.#startsItself = false;
      },
    );
  }

  get #available(): Transition[] {
    return TRANSITIONS.filter(({ from }) => from === this.state);
  }

  handle(event: RosEvent): void {
    if (event.kind === "request") {
      const { service, requestId, request } = event;
      const response = this.#queries.get(service)?.();
      if (response) this.#core.link.send({ kind: "respond", requestId, response });
      if (service === this.#changeService)
        this.#change(request.transition as { id?: number; label?: string }, requestId);
    } else if (this.#startsItself && !this.#pending) {
      this.#startsItself = this.state === "unconfigured";
      this.#change({ label: this.#startsItself ? "configure" : "activate" }, undefined);
    }
  }

  flush(isLast: boolean): void {
    if (this.#pending === undefined) return;
    const { from, to } = this.#pending.transition;
    const isDone = to === "active" ? this.#activity.isReady() : from !== "active" || this.#activity.hasStopped();
    if (isDone || isLast) this.#finish(isDone || to !== "active");
  }

  /** As in rclcpp, a label wins over an id. */
  #change({ id, label }: { id?: number; label?: string }, requestId: number | undefined): void {
    const transition = this.#available.find((known) => (label ? known.label === label : known.id === id));
    if (transition === undefined) {
      this.#core.log("warn", `Refused the transition ${label || id}: the node is ${this.state}.`);
      this.#respond(requestId, false);
      return;
    }
    this.#pending = { transition, requestId };
    this.#enter(transition.via, transition);
    if (transition.label === "configure") this.#activity.configure();
    if (transition.from === "active") this.#activity.stop();
    if (transition.to === "active" && !this.#activity.prepare()) this.#finish(false);
  }

  #finish(success: boolean): void {
    if (this.#pending === undefined) return;
    const { transition, requestId } = this.#pending;
    const id = SUCCESS_IDS[transition.via] + (success ? 0 : 1);
    this.#pending = undefined;
    this.#enter(success ? transition.to : transition.from, {
      id,
      label: `transition_${success ? "success" : "failure"}`,
    });
    this.#core.log("info", `The navigator is ${this.state}.`);
    this.#respond(requestId, success);
  }

  #enter(state: State, { id, label }: { id: number; label: string }): void {
    const message = {
      transition: { id, label },
      start_state: stateMessage(this.state),
      goal_state: stateMessage(state),
    };
    this.state = state;
    this.#core.link.send({ kind: "publish", topic: this.#eventTopic, message });
  }

  #respond(requestId: number | undefined, success: boolean): void {
    if (requestId !== undefined) this.#core.link.send({ kind: "respond", requestId, response: { success } });
  }
}

function stateMessage(label: State): Message {
  return { id: STATES[label], label };
}

function transitionList(transitions: readonly Transition[]): Message {
  return {
    available_transitions: transitions.map(({ id, label, from, via }) => ({
      transition: { id, label },
      start_state: stateMessage(from),
      goal_state: stateMessage(via),
    })),
  };
}
