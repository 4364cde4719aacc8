import { showValue } from "../engine/values.js";
import { requireObject } from "./check-spec.js";
import type { LeafHost, LogLevel, SharedContext, SharedState } from "./host.js";

const LOG_LEVELS: readonly LogLevel[] = ["info", "warn", "error"];

/** A `SharedState`: the part of the host that a plugin's shared state is made with. It can be destructured. */
export function sharedContext(host: LeafHost): SharedContext {
  const states = new Map<unknown, unknown>();
  const context: SharedContext = {
    robot: host.robot,
    get nowS() {
      return host.nowS;
    },
    get monotonicS() {
      return host.monotonicS;
    },
    log(level, message) {
      // The log would fail on it, and be switched off for good.
      if (!LOG_LEVELS.includes(level)) {
        throw new TypeError(`log takes "info", "warn" or "error" before its text, and not ${showValue(level)}`);
      }
      host.log(level, String(message));
    },
    describe: (type) => host.describe(type),
    shared<State>(create: SharedState<State>): State {
      if (!states.has(create)) states.set(create, create(context));
      return states.get(create) as State;
    },
    waitFor: (missing) => host.waitFor(missing),
    subscribe: (type, name, options) => host.subscribe(type, name, options),
    subscriberTypes: (name) => host.subscriberTypes(name),
    serve: (type, name, respond) =>
      host.serve(type, name, (request) => {
        const response = respond(request);
        requireObject(response, `the response of ${name}`);
        return response;
      }),
    onClockJump: (listener) => host.onClockJump(listener),
    checkpoint: (name, save, restore) => host.checkpoint(name, save, restore),
  };
  return context;
}
