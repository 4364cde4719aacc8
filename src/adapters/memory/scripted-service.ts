import type { Message } from "../../ros/message.js";
import type { MemoryGraph } from "./graph.js";
import type { MemoryNode } from "./node.js";

export interface ScriptedServiceOptions {
  /** The service's full name. The server's node is this with `_server` added. */
  readonly name: string;
  readonly type: string;
  /** Undefined leaves the call unanswered. */
  readonly respond: (request: Message) => Message | undefined;
  readonly delayMs?: number;
}

/** Starts a node that serves one service. */
export function serveScripted(
  graph: MemoryGraph,
  { name, type, respond, delayMs = 0 }: ScriptedServiceOptions,
): MemoryNode {
  const node = graph.node(`${name}_server`);
  node.open([{ kind: "serviceServer", name, type }]);
  node.listen((event) => {
    if (event.kind === "sendFailed") throw new Error(`${name} could not send: ${event.reason}`);
    if (event.kind !== "request") return;
    const response = respond(event.request);
    if (response) node.after(delayMs, () => node.send({ kind: "respond", requestId: event.requestId, response }));
  });
  return node;
}
