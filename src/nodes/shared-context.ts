import { requireObject } from "./check-spec.js";
import type { LeafHost, SharedContext, SharedState } from "./host.js";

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
    log: (level, message) => host.log(level, message),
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
