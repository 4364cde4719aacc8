import type { AsyncDefinition } from "../nodes/async-leaf.js";
import { type Endpoint, EndpointError, type RosEvent, type Transport } from "../ros/transport.js";
import type { AsyncCalls } from "./async-calls.js";

/** The same transport, which keeps the calls of async leaves off ROS, and answers them if it `runsThem`. */
export function withAsyncLeaves(transport: Transport, calls: AsyncCalls, runsThem: boolean): Transport {
  /** By the service's full name. Undefined for one that is on ROS. */
  const leaves = new Map<string, AsyncDefinition | undefined>();
  let deliver: ((event: RosEvent) => void) | undefined;

  function announce(server: string): void {
    if (deliver && leaves.get(server)) setImmediate(deliver, { kind: "server", server, up: true, instances: [] });
  }

  function open(endpoint: Endpoint): void {
    const { kind, name, type } = endpoint;
    const leaf = calls.leafOf(type);
    if (kind === "serviceClient") {
      const known = leaves.get(name);
      if (leaves.has(name) && known?.id !== leaf?.id) {
        throw new EndpointError(`the async leaf ${(leaf ?? known)?.id} has the name of the service ${name}: rename it`);
      }
      leaves.set(name, leaf);
    }
    if (leaf) announce(name);
    else transport.open([endpoint]);
  }

  return {
    nodeName: transport.nodeName,
    resolve: (name) => transport.resolve(name),
    describe: (type) => transport.describe(type),
    pace: (pace) => transport.pace(pace),
    hasSubscribers: (topic) => transport.hasSubscribers(topic),
    now: () => transport.now(),
    close: () => transport.close(),
    open: (endpoints) => endpoints.forEach(open),
    start(tickPeriodMs, deliverEvent) {
      transport.start(tickPeriodMs, deliverEvent);
      deliver = runsThem ? deliverEvent : undefined;
      for (const server of leaves.keys()) announce(server);
    },
    send(command) {
      const leaf = command.kind === "callService" ? leaves.get(command.server) : undefined;
      if (command.kind !== "callService" || leaf === undefined) return transport.send(command);
      const { requestId, request } = command;
      if (deliver)
        calls.start(leaf, requestId, request, (response) => deliver?.({ kind: "response", requestId, response }));
    },
    abandon: (requestId) => calls.abort(requestId),
  };
}
