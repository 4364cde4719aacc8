import type { Call } from "../goals/service-calls.js";
import type { AsyncDefinition } from "../nodes/async-leaf.js";
import type { LeafDefinition } from "../nodes/define-leaf.js";
import type { LeafHost } from "../nodes/host.js";
import { EndpointError } from "../ros/transport.js";
import { AsyncCalls } from "./async-calls.js";

/** What `loadTree` gives its nodes: time, chance, shared state and async leaves. */
export function hostWithoutRos(nowMs: () => number, leaves: readonly LeafDefinition[]): LeafHost {
  function needsRos(): never {
    throw new EndpointError("a leaf of this tree uses ROS, which loadTree does not start: run it with bt-bridge run");
  }
  const calls = new AsyncCalls();
  const asyncLeaves = new Map<string, AsyncDefinition>();
  const states = new Map<unknown, unknown>();
  let requests = 0;
  calls.learn(leaves);
  const host: LeafHost = {
    unsavedFromMs: Infinity,
    robot: {
      globalFrame: "map",
      robotBaseFrame: "base_link",
      odomTopic: "odom",
      goalUpdaterTopic: "goal_update",
      goalsUpdaterTopic: "goals_update",
      goalReachedTolM: 0.25,
      acceptTimeoutS: 2,
    },
    get nowS() {
      return nowMs() / 1000;
    },
    get monotonicS() {
      return nowMs() / 1000;
    },
    get steadyMs() {
      return nowMs();
    },
    random: Math.random,
    describe: needsRos,
    log: (level, message) => console[level](message),
    subscribe: needsRos,
    serve: needsRos,
    open({ type, name }) {
      asyncLeaves.set(name, calls.leafOf(type) ?? needsRos());
      return name;
    },
    waitFor: needsRos,
    shared<State>(create: (host: LeafHost) => State): State {
      if (!states.has(create)) states.set(create, create(host));
      return states.get(create) as State;
    },
    listen: needsRos,
    subscriberTypes: needsRos,
    onClockJump: needsRos,
    checkpoint() {},
    latest: needsRos,
    publish: needsRos,
    requestGoal: needsRos,
    releaseGoal: needsRos,
    cancelGoals: needsRos,
    call(server, request) {
      const askedMs = nowMs();
      const call: Call = { requestId: requests++, askedMs, sentMs: askedMs, response: undefined, trouble: undefined };
      const leaf = asyncLeaves.get(server) as AsyncDefinition;
      calls.start(leaf, call.requestId, request, (response) => Object.assign(call, { response }));
      return call;
    },
    dropCall: ({ requestId }, mustLeave) => mustLeave || calls.abort(requestId),
  };
  return host;
}
